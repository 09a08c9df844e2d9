// Package site serves the browser client, which is embedded as plain ES
// modules, and the files that a realm publishes for it.
//
// In static, protocol is the npm package and has no DOM in it, game draws
// the world, screens holds what comes before the world, ui holds
// shared helpers, and hud holds one module per feature, listed in hud/features.js.
package site

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/tickhold/tickhold/clients/web"
	"github.com/tickhold/tickhold/internal/sessions"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self' ws: wss:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// The system's own table is not used: on some machines it calls JavaScript plain text, which browsers refuse to run.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".json": "application/json",
	".svg":  "image/svg+xml",
	".png":  "image/png",
	".jpg":  "image/jpeg",
	".jpeg": "image/jpeg",
	".gif":  "image/gif",
	".webp": "image/webp",
	".bmp":  "image/bmp",
}

// Pages serves the client. Size returns the bytes in its files, for the download budget.
type Pages interface {
	http.Handler
	Size() int
}

// Handler serves the client at /, with the overlay's files in place of its own, and assets at /assets/NAME.
// Find returns the set that has an asset, or nil.
func Handler(find func(name string) *sessions.Assets, overlay Overlay) http.Handler {
	s := newSite(find, overlay)
	s.link(s.files, "")
	return s
}

// Editable is [Handler] for an overlay that is being edited, with more markup for the head of the page.
// A browser keeps the client's own files from one overlay to the next, and asks again for the overlay's.
func Editable(find func(name string) *sessions.Assets, overlay Overlay, head string) Pages {
	s := newSite(find, overlay)
	lasting := maps.Clone(s.files)
	for name := range overlay {
		delete(lasting, "/"+name)
	}
	s.link(lasting, head)
	return s
}

// clientFiles lists the embedded files by the path of their URL, and gives their size.
var clientFiles = sync.OnceValues(func() (files map[string]*file, size int) {
	files = map[string]*file{}
	err := fs.WalkDir(web.Files, "static", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		size += int(info.Size())
		files[strings.TrimPrefix(name, "static")] = newLazyFile(name, func() []byte {
			data, _ := web.Files.ReadFile(name) // it has just been listed
			return data
		})
		return nil
	})
	if err != nil {
		panic(err) // embedded files can always be read
	}
	return files, size
})

func newSite(find func(name string) *sessions.Assets, overlay Overlay) *site {
	own, size := clientFiles()
	s := &site{files: maps.Clone(own), find: find, size: size}
	for name, data := range overlay {
		s.files["/"+name] = newFile(name, data)
		s.size += len(data)
	}
	return s
}

// link makes the page, whose links are named for the files that a browser may keep.
func (s *site) link(lasting map[string]*file, head string) {
	s.lasting = lasting
	s.version = sync.OnceValue(func() string { return versionOf(lasting) })
	s.index = newLazyFile("index.html", func() []byte {
		return addToHead(linkTo(s.version(), s.files["/index.html"].plain().data), head)
	})
}

type site struct {
	files   map[string]*file // by the path of their URL
	lasting map[string]*file // those that the version is made from
	index   *file
	version func() string
	find    func(name string) *sessions.Assets
	size    int
}

func (s *site) Size() int { return s.size }

func (s *site) file(path string) *file {
	if path == "/" {
		return s.index
	}
	name, isAsset := strings.CutPrefix(path, "/assets/")
	if !isAsset {
		return s.files[path]
	}
	assets := s.find(name)
	if assets == nil {
		return s.files[path]
	}
	data := assets.Files[name]
	made := newFile(name, data)
	f, _ := assets.Prepared.LoadOrStore(assetKey{unsafe.SliceData(data), len(data), made.contentType}, made)
	return f.(*file)
}

// assetKey goes by an asset's memory, so that one with many names is compressed once.
type assetKey struct {
	first       *byte
	length      int
	contentType string
}

// A file is read, hashed and compressed when it is first asked for, so that start-up stays quick.
type file struct {
	contentType    string
	plain, gzipped func() encoding
}

type encoding struct {
	name, etag string
	data       []byte
}

func newFile(name string, data []byte) *file {
	return newLazyFile(name, func() []byte { return data })
}

func newLazyFile(name string, read func() []byte) *file {
	f := &file{contentType: cmp.Or(contentTypes[strings.ToLower(path.Ext(name))], "application/octet-stream")}
	f.plain = sync.OnceValue(func() encoding { return newEncoding("", read()) })
	f.gzipped = sync.OnceValue(func() encoding {
		data := f.plain().data
		if packed := compress(data); len(packed) < len(data)-len(data)/10 {
			return newEncoding("gzip", packed)
		}
		return f.plain()
	})
	return f
}

func newEncoding(name string, data []byte) encoding {
	sum := sha256.Sum256(data)
	return encoding{name, `"` + hex.EncodeToString(sum[:12]) + `"`, data}
}

func compress(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data) // a Buffer takes every write
	_ = w.Close()
	return packed.Bytes()
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	version, name := cutVersion(r.URL.Path)
	f := s.file(name)
	if f == nil {
		http.NotFound(w, r)
		return
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "Files can only be read.", http.StatusMethodNotAllowed)
		return
	}
	body := f.plain()
	if acceptsGzip(r.Header.Get("Accept-Encoding")) {
		body = f.gzipped()
	}
	if body.name != "" {
		header.Set("Content-Encoding", body.name)
	}
	header.Set("Content-Type", f.contentType)
	header.Set("Cache-Control", "no-cache")
	// Another version's page, from another node in an upgrade, gets this one's files but must not keep them.
	if version != "" && f == s.lasting[name] && version == s.version() {
		header.Set("Cache-Control", "max-age=31536000, immutable")
	}
	header.Add("Vary", "Accept-Encoding")
	header.Set("ETag", body.etag)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body.data))
}

func acceptsGzip(accepted string) bool {
	for offer := range strings.SplitSeq(strings.ToLower(accepted), ",") {
		if name, weight, _ := strings.Cut(offer, ";"); strings.TrimSpace(name) == "gzip" {
			q, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(weight), "q="), 64)
			return err != nil || q > 0
		}
	}
	return false
}
