package workbench

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A Server is the live workbench for one folder, or one file in it.
type Server struct {
	path string
	// root is the folder outside which nothing is read or written.
	root string
	// rules is the file that new rules are saved in. Unless it was named, it need not exist yet.
	rules string
	opts  session.Options
	// token keeps out the other users of the machine. It is not kept in a cookie,
	// which a browser would also send to their servers on other ports.
	token string

	// mu lets one request at a time check everything, and guards the outcome.
	mu      sync.Mutex
	version string
	report  *result.Report
	// saving is held from the first look at a file until it is replaced.
	saving sync.Mutex
}

// NewServer returns the workbench for a path. New rules go to the first rules
// file of opts, or else to bpelcheck.yaml in the folder.
func NewServer(path string, opts session.Options) (*Server, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	s := &Server{path: path, root: path, opts: opts, token: rand.Text()}
	if !info.IsDir() {
		s.root = filepath.Dir(path)
	}
	s.opts.Root, s.opts.Witness = s.root, true
	s.rules = rules.FileIn(s.root)
	if len(opts.Rules) > 0 {
		s.rules = opts.Rules[0].Path
	}
	for _, f := range append([]rules.Source{{Path: s.rules}, {Path: opts.Baseline}}, opts.Rules...) {
		if f.Path != "" && !s.holds(f.Path) {
			return nil, fmt.Errorf("%s lies outside %s, and the workbench keeps to its folder; serve one that holds both", f.Path, s.root)
		}
	}
	for _, f := range opts.Rules {
		if _, err := source.ReadFile(f.Path, source.MaxSize); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// holds reports whether a file is, or would be created, under the root.
func (s *Server) holds(file string) bool {
	if _, err := os.Lstat(file); err != nil {
		file = filepath.Dir(file)
	}
	return source.Within(s.root, file)
}

// RulesFile returns the file that new rules are saved in.
func (s *Server) RulesFile() string { return s.rules }

// Address returns that of the page, with the token that every request needs.
func (s *Server) Address(at net.Addr) string { return fmt.Sprintf("http://%s/?token=%s", at, s.token) }

// Serve answers on the listener until the context ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: s.Handler(), ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Handler returns the page and what it asks for.
func (s *Server) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = writePage(w, "", "'self'", func() error { return nil }) // a browser that has gone cannot be told
	})
	mux.Handle("POST /api/overview", api(s.overview))
	mux.Handle("POST /api/process", api(s.process))
	mux.Handle("POST /api/try", api(s.try))
	mux.Handle("POST /api/save", api(s.save))
	mux.Handle("POST /api/list", api(s.list))
	mux.Handle("POST /api/remove", api(s.remove))
	mux.Handle("POST /api/walk", api(s.walk))
	mux.HandleFunc("GET /nets", editorPage)
	mux.Handle("POST /api/nets/list", api(s.listNets))
	mux.Handle("POST /api/nets/open", api(s.openNet))
	mux.Handle("POST /api/nets/check", api(s.checkNets))
	mux.Handle("POST /api/nets/save", api(s.saveNet))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		if reason := s.distrust(r); reason != "" {
			http.Error(w, reason, http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// distrust says why a request cannot be from the workbench's own page. A foreign
// Host is another site whose name has been pointed at this machine.
func (s *Server) distrust(r *http.Request) string {
	host := (&url.URL{Host: r.Host}).Hostname()
	if host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return "the workbench answers only as localhost"
	}
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
		return "the workbench answers only its own page"
	}
	if subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1 {
		return "open the whole address that bpelcheck serve printed, with its token"
	}
	return ""
}

// A statusError is an error with its HTTP status.
type statusError struct {
	status int
	reason string
}

func (r *statusError) Error() string { return r.reason }

// maxRequest has room for several nets.
const maxRequest = 8 * maxNet

// api makes a handler of a function from one JSON value to another.
func api[Request any](answer func(context.Context, *Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
			http.Error(w, "the request must be JSON", http.StatusUnsupportedMediaType)
			return
		}
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&request); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		value, err := answer(r.Context(), &request)
		if refused, ok := errors.AsType[*statusError](err); ok {
			http.Error(w, refused.reason, refused.status)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		} else {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(value) // a browser that has gone cannot be told
		}
	}
}
