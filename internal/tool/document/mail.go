package document

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tabhand/tabhand/internal/text/charset"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

const (
	// maxMailHeader is how far into a file the end of a mail's header is looked for.
	maxMailHeader = 256 << 10
	maxMailDepth  = 16
	brokenMail    = "Part of the mail is cut off or damaged, so its end or an attachment may be missing. Save it again."
)

// readMail returns nil for a file that is no mail. A memo may begin with From and To as well, so
// the name or a field that only programs write must agree.
func readMail(in input) (header textproto.MIMEHeader, body []byte) {
	data := bytes.TrimLeft(in.data, "\xef\xbb\xbf\r\n")
	if bytes.HasPrefix(data, []byte("From ")) { // The line by which a mailbox parts its mails.
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	head := data[:min(len(data), maxMailHeader)]
	message, err := mail.ReadMessage(bytes.NewReader(head))
	if err != nil {
		return nil, nil
	}
	header = textproto.MIMEHeader(message.Header)
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return header.Get(name) != "" })
	}
	named := in.hint() == "eml" && has("From", "To", "Subject")
	if !named && (!has("From") || !has("MIME-Version", "Message-ID", "Received", "Content-Type")) && (!has("MIME-Version") || !has("Content-Type")) {
		return nil, nil
	}
	unread, _ := io.Copy(io.Discard, message.Body) // It reads from memory.
	return header, data[len(head)-int(unread):]
}

// letter is a mail's parts, once they are decoded.
type letter struct {
	*job
	texts, attachments []input
	parts              int
}

// openMail opens a mail, or a web page saved as one file. Its first part is the message, and its attachments follow.
func (j *job) openMail(in input, header textproto.MIMEHeader, body []byte) content {
	if j.archive >= maxArchives {
		j.fail(pastLimit("mails or archives lie more than %d deep in it", maxArchives))
	}
	if bytes.HasPrefix(in.data, []byte("From ")) && nextInMailbox().Match(body) {
		j.fail(unread("a mailbox of several mails (mbox)", "one EML file for each mail"))
	}
	l := &letter{job: j}
	l.readPart(header, body, 0)
	c := content{format: "EML", unit: "file", names: []string{"message"}}
	for _, name := range []string{"From", "To", "Cc", "Bcc", "Reply-To", "Date", "Subject"} {
		c.metadata = append(c.metadata, field{name, j.headerText(strings.Join(header.Values(name), ", "))})
	}
	for _, attachment := range l.attachments {
		c.names = append(c.names, attachment.name)
	}
	fields := listFields(c.metadata)
	c.read = j.eachPart(func(index int, w *writer) {
		if index > 0 {
			w.heading(2, "Attachment: "+escape(c.names[index]))
			w.member(l.attachments[index-1])
			return
		}
		w.block(fields)
		for _, part := range l.texts {
			if text := j.decode(part); part.hint() == "html" {
				w.html(j.parseHTML(text))
			} else {
				w.block(strings.Trim(text, "\n"))
			}
		}
	})
	return c
}

var (
	nextInMailbox = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\nFrom \S+ +\w{3} \w{3} +\d+ \d\d:\d\d`) })
	parameter     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;]*))`) })
)

// headerText decodes a field, which may hold encoded words, or raw bytes in any encoding.
func (j *job) headerText(raw string) string {
	if !utf8.ValidString(raw) {
		raw = j.decode(input{data: []byte(raw)})
	}
	words := mime.WordDecoder{CharsetReader: func(name string, r io.Reader) (io.Reader, error) {
		data, _ := io.ReadAll(r) // It reads from memory.
		text, _, err := charset.DecodeAs(data, name)
		return strings.NewReader(text), err
	}}
	if text, err := words.DecodeHeader(raw); err == nil {
		raw = text
	}
	return plaintext.Collapse(strings.ToValidUTF8(raw, "\ufffd"))
}

// mediaType is mime.ParseMediaType, which gives up on what mailers do write: values that lack their
// quotes, and names in other encodings than UTF-8.
func mediaType(value string) (kind string, parameters map[string]string) {
	kind, _, _ = strings.Cut(value, ";")
	if _, parameters, _ = mime.ParseMediaType(value); parameters == nil {
		parameters = map[string]string{}
	}
	for _, found := range parameter().FindAllStringSubmatch(value, -1) {
		key, extended := strings.CutSuffix(strings.ToLower(found[1]), "*")
		text := found[2] + strings.TrimSpace(found[3])
		if pieces := strings.SplitN(text, "'", 3); extended && len(pieces) == 3 {
			plain, _ := url.PathUnescape(pieces[2])
			text, _, _ = charset.DecodeAs([]byte(plain), pieces[0]) // A name that cannot be read is done without.
		}
		parameters[key] = cmp.Or(parameters[key], text)
	}
	return strings.ToLower(strings.TrimSpace(kind)), parameters
}

func (l *letter) readPart(header textproto.MIMEHeader, body []byte, depth int) {
	kind, parameters := mediaType(cmp.Or(header.Get("Content-Type"), "text/plain"))
	disposition, given := mediaType(header.Get("Content-Disposition"))
	name := l.headerText(cmp.Or(given["filename"], parameters["name"]))
	isText := (kind == "text/plain" || kind == "text/html") && disposition != "attachment" && name == ""
	switch l.parts++; {
	case l.parts > maxEntries:
		l.fail(pastLimit("it has more than %d parts", maxEntries))
	case l.unpacked > maxUnpacked:
		l.fail(pastLimit("it would unpack to more than %d MB", maxUnpacked>>20))
	case depth > maxMailDepth:
		l.fail(pastLimit("its parts are nested more than %d deep", maxMailDepth))
	case kind == "multipart/encrypted", depth == 0 && strings.HasSuffix(kind, "pkcs7-mime"):
		l.fail(errors.New("it is a mail that is encrypted or sealed (S/MIME or PGP). Open it in a mail program, and save its text and attachments"))
	case strings.HasPrefix(kind, "multipart/"):
		l.readParts(kind, multipart.NewReader(bytes.NewReader(body), parameters["boundary"]), depth)
	case strings.HasSuffix(kind, "-signature"):
	case !isText && disposition != "attachment" && (header.Get("Content-Location") != "" && name == "" || strings.HasPrefix(kind, "image/") && header.Get("Content-ID") != ""):
		// A picture or a style sheet of the page.
	default:
		part := input{name: name, mediaType: mime.FormatMediaType(kind, map[string]string{"charset": parameters["charset"]}), data: l.unwrap(header, body)}
		if isText {
			l.texts = append(l.texts, part)
			break
		}
		part.name = cmp.Or(name, fmt.Sprintf("%d (%s)", len(l.attachments)+1, path.Base(kind)))
		l.attachments = append(l.attachments, part)
	}
}

func (l *letter) readParts(kind string, parts *multipart.Reader, depth int) {
	start := len(l.texts)
	for l.ok() {
		part, err := parts.NextRawPart()
		if err == io.EOF { // A wrapped EOF means that the last boundary is missing.
			return
		}
		if err != nil {
			l.note(brokenMail)
			return
		}
		body, _ := io.ReadAll(part) // If it is cut off, the next part says so.
		l.unpacked += uint64(len(body))
		before := len(l.texts)
		l.readPart(part.Header, body, depth+1)
		// The last alternative is the fullest: a plain one often only says to look at it.
		if kind == "multipart/alternative" && slices.ContainsFunc(l.texts[before:], func(text input) bool { return len(bytes.TrimSpace(text.data)) > 0 }) {
			l.texts = slices.Delete(l.texts, start, before)
		}
	}
}

// unwrap undoes a part's transfer encoding.
func (l *letter) unwrap(header textproto.MIMEHeader, body []byte) []byte {
	var err error
	switch strings.ToLower(strings.TrimSpace(header.Get("Content-Transfer-Encoding"))) {
	case "base64":
		body, err = base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(bytes.Join(bytes.Fields(body), nil), "="))
	case "quoted-printable":
		// Some mailers do not wrap their lines, and the decoder takes none that is longer than its buffer.
		body, err = io.ReadAll(quotedprintable.NewReader(bufio.NewReaderSize(bytes.NewReader(body), max(len(body)+1, 4096))))
	}
	if err != nil {
		l.note(brokenMail)
	}
	return body
}
