package blog

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// visitor keeps the cookies that a browser would.
type visitor struct {
	blog    *Blog
	cookies []*http.Cookie
}

func (v *visitor) send(method, path string, form url.Values) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, path, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for _, cookie := range v.cookies {
		request.AddCookie(cookie)
	}
	response := httptest.NewRecorder()
	v.blog.ServeHTTP(response, request)
	if cookie, err := http.ParseSetCookie(response.Header().Get("Set-Cookie")); err == nil {
		v.cookies = append(v.cookies, cookie)
	}
	return response
}

func signedIn() *visitor {
	v := &visitor{blog: New()}
	v.send("POST", "/signin", url.Values{"username": {Username}, "password": {Password}})
	return v
}

func TestOnlyTheSignedInMayPublish(t *testing.T) {
	v := &visitor{blog: New()}
	if page := v.send("POST", "/signin", url.Values{"username": {Username}, "password": {"guess"}}); !strings.Contains(page.Body.String(), "Wrong username or password") {
		t.Errorf("a wrong password gave %s", page.Body)
	}
	response := v.send("POST", "/posts", url.Values{"title": {"t"}, "body": {"b"}})
	if response.Header().Get("Location") != "/signin" || len(v.blog.Posts()) != 0 || v.blog.SignIns() != 0 {
		t.Errorf("got %v and the posts %v", response.Header(), v.blog.Posts())
	}
}

func TestAPostSentTwiceShowsTwice(t *testing.T) {
	v := signedIn()
	for range 2 {
		v.send("POST", "/posts", url.Values{"title": {" 标题 "}, "body": {"a\r\n\r\nb"}, "tag": {"AI", "测试，AI, go", ""}})
	}
	posts := v.blog.Posts()
	if len(posts) != 2 || posts[1].Title != "标题" || posts[1].Body != "a\n\nb" || !slices.Equal(posts[1].Tags, []string{"AI", "测试", "go"}) {
		t.Errorf("got %+v", posts)
	}
}

func TestTextStaysText(t *testing.T) {
	const markup = `"></textarea></title><marquee>`
	v := signedIn()
	v.send("POST", "/posts", url.Values{"title": {markup}, "body": {markup}, "tag": {markup}})
	for name, page := range map[string]*httptest.ResponseRecorder{
		"the list":              v.send("GET", "/", nil),
		"the post":              v.send("GET", "/posts/1", nil),
		"a draft with no body":  v.send("POST", "/posts", url.Values{"title": {markup}, "tag": {markup}}),
		"a draft with no title": v.send("POST", "/posts", url.Values{"body": {markup}}),
	} {
		if html := page.Body.String(); strings.Contains(html, "<marquee>") || !strings.Contains(html, "&lt;marquee&gt;") || !strings.Contains(html, "</html>") {
			t.Errorf("%s:\n%s", name, html)
		}
	}
	if len(v.blog.Posts()) != 1 {
		t.Errorf("an incomplete draft was published: %+v", v.blog.Posts())
	}
}
