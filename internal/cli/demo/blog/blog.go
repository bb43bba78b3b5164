// Package blog is the small site on which the demo and the tests publish: a sign-in, an editor with
// tag chips, and the posts. It keeps every post that it is sent, so one sent twice shows twice.
package blog

import (
	"crypto/rand"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The blog's one account.
const (
	Username = "demo"
	Password = "quiet-harbour-lantern"
)

// maxFormBytes is far above the length of any post.
const maxFormBytes = 1 << 20

//go:embed pages.html assets
var files embed.FS

// Post is a post as the blog received it.
type Post struct {
	ID        int
	Title     string
	Body      string
	Tags      []string
	Published time.Time
}

// Path is where the blog shows the post.
func (p Post) Path() string { return fmt.Sprintf("/posts/%d", p.ID) }

// Paragraphs splits the body at blank lines.
func (p Post) Paragraphs() []string { return strings.Split(p.Body, "\n\n") }

// Blog is the site, as an http.Handler.
type Blog struct {
	handler http.Handler
	pages   *template.Template
	// session has a random name as well as a random value, because all ports of a host share cookies.
	session http.Cookie

	mu      sync.Mutex
	posts   []Post
	signIns int
}

// view is what a page's template is given.
type view struct {
	Title    string
	SignedIn bool
	Problem  string
	Post     Post
	Posts    []Post
}

// New returns a blog with no posts.
func New() *Blog {
	b := &Blog{
		pages: template.Must(template.ParseFS(files, "pages.html")),
		session: http.Cookie{
			Name: "session-" + rand.Text()[:8], Value: rand.Text(),
			Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
		},
	}
	routes := http.NewServeMux()
	routes.Handle("GET /assets/", http.FileServerFS(files))
	routes.HandleFunc("GET /{$}", b.showPosts)
	routes.HandleFunc("GET /signin", b.showSignIn)
	routes.HandleFunc("POST /signin", b.signIn)
	routes.HandleFunc("GET /write", b.signedInOnly(b.showEditor))
	routes.HandleFunc("POST /posts", b.signedInOnly(b.publish))
	routes.HandleFunc("GET /posts/{id}", b.showPost)
	b.handler = http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(routes, maxFormBytes))
	return b
}

func (b *Blog) ServeHTTP(w http.ResponseWriter, r *http.Request) { b.handler.ServeHTTP(w, r) }

// Posts returns every post received, oldest first.
func (b *Blog) Posts() []Post {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.posts)
}

// SignIns counts the successful sign-ins.
func (b *Blog) SignIns() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.signIns
}

func (b *Blog) showPosts(w http.ResponseWriter, r *http.Request) {
	posts := b.Posts()
	slices.Reverse(posts)
	b.render(w, r, http.StatusOK, "posts", view{Title: "Posts", Posts: posts})
}

func (b *Blog) showSignIn(w http.ResponseWriter, r *http.Request) {
	b.render(w, r, http.StatusOK, "signin", view{Title: "Sign in"})
}

func (b *Blog) signIn(w http.ResponseWriter, r *http.Request) {
	if r.PostFormValue("username") != Username || r.PostFormValue("password") != Password {
		b.render(w, r, http.StatusForbidden, "signin", view{Title: "Sign in", Problem: "Wrong username or password."})
		return
	}
	b.mu.Lock()
	b.signIns++
	b.mu.Unlock()
	http.SetCookie(w, &b.session)
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (b *Blog) signedIn(r *http.Request) bool {
	cookie, err := r.Cookie(b.session.Name)
	return err == nil && cookie.Value == b.session.Value
}

func (b *Blog) signedInOnly(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !b.signedIn(r) {
			http.Redirect(w, r, "/signin", http.StatusSeeOther)
			return
		}
		next(w, r)
	}
}

func (b *Blog) showEditor(w http.ResponseWriter, r *http.Request) {
	b.render(w, r, http.StatusOK, "editor", view{Title: "New post"})
}

func (b *Blog) publish(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil {
		http.Error(w, "The post could not be read: "+err.Error(), http.StatusBadRequest)
		return
	}
	post := Post{
		Title:     strings.TrimSpace(r.PostForm.Get("title")),
		Body:      strings.TrimSpace(strings.ReplaceAll(r.PostForm.Get("body"), "\r\n", "\n")),
		Tags:      splitTags(r.PostForm["tag"]),
		Published: time.Now(),
	}
	if post.Title == "" || post.Body == "" {
		b.render(w, r, http.StatusUnprocessableEntity, "editor", view{Title: "New post", Problem: "A post needs a title and a body.", Post: post})
		return
	}
	b.mu.Lock()
	post.ID = len(b.posts) + 1
	b.posts = append(b.posts, post)
	b.mu.Unlock()
	http.Redirect(w, r, post.Path(), http.StatusSeeOther)
}

// splitTags also takes a list that was left in the field, not yet turned into chips.
func splitTags(fields []string) []string {
	var tags []string
	seen := map[string]bool{"": true}
	for _, tag := range strings.FieldsFunc(strings.Join(fields, ","), func(r rune) bool { return r == ',' || r == '，' }) {
		if tag = strings.TrimSpace(tag); !seen[tag] {
			seen[tag] = true
			tags = append(tags, tag)
		}
	}
	return tags
}

func (b *Blog) showPost(w http.ResponseWriter, r *http.Request) {
	posts := b.Posts()
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil || id < 1 || id > len(posts) {
		http.NotFound(w, r)
		return
	}
	b.render(w, r, http.StatusOK, "post", view{Title: posts[id-1].Title, Post: posts[id-1]})
}

func (b *Blog) render(w http.ResponseWriter, r *http.Request, status int, page string, data view) {
	data.SignedIn = b.signedIn(r)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = b.pages.ExecuteTemplate(w, page, data) // It fails only when the reader has left.
}
