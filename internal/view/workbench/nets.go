package workbench

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
)

// maxNet is the size in bytes of the largest file that the editor opens or saves.
const maxNet = 2 << 20

// A netFile is a PNML document in the editor.
type netFile struct {
	// File is relative to the root, with slashes.
	File string `json:"file"`
	Text string `json:"text"`
	// Version is the digest of the file that the text was made from, and empty for a new net.
	Version string `json:"version"`
}

func isPNML(file string) bool { return strings.EqualFold(filepath.Ext(file), ".pnml") }

func (s *Server) listNets(context.Context, *struct{}) (any, error) {
	found, _ := discover.Find([]string{s.root}, discover.Excludes{}, isPNML) // the overview shows what cannot be read
	files := []string{}
	for _, file := range found {
		if name, err := filepath.Rel(s.root, file); err == nil && s.holds(file) {
			files = append(files, filepath.ToSlash(name))
		}
	}
	return map[string]any{"folder": discover.Real(s.root), "files": files}, nil
}

// netPath returns where a net is, or would be created.
func (s *Server) netPath(name string) (string, error) {
	if !isPNML(name) {
		return "", fmt.Errorf("the name %q has to end in .pnml", name)
	}
	file := filepath.Join(s.root, filepath.FromSlash(name))
	if !filepath.IsLocal(filepath.FromSlash(name)) || !s.holds(file) {
		return "", &statusError{http.StatusForbidden, fmt.Sprintf("%s is not in an existing folder under %s", name, s.root)}
	}
	return file, nil
}

// parseNet accepts any PNML document, because a net with mistakes has to be opened to be mended.
func parseNet(name string, data []byte) (*source.Element, error) {
	if len(data) > maxNet {
		return nil, fmt.Errorf("%s is larger than the %d MB that the editor takes", name, maxNet>>20)
	}
	root, err := source.ParseXML(name, data, source.XMLOptions{})
	if err != nil {
		return nil, err
	}
	if root.Name != "pnml" || root.Child("net") == nil && root.Child("module").Child("net") == nil {
		return nil, fmt.Errorf("%s is not a net: expected <pnml> with a <net> in it", name)
	}
	return root, nil
}

// readNet returns the bytes of a file and their text, if it is a net.
func readNet(file, name string) (data []byte, text string, err error) {
	if !source.IsFile(file) {
		return nil, "", &statusError{http.StatusNotFound, name + " is gone, or is not a file"}
	}
	data, err = source.ReadFile(file, maxNet)
	if err != nil {
		return nil, "", err
	}
	root, err := parseNet(name, data)
	if err != nil {
		return nil, "", err
	}
	return data, root.File.Text, nil
}

func (s *Server) openNet(_ context.Context, request *struct{ File string }) (any, error) {
	file, err := s.netPath(request.File)
	if err != nil {
		return nil, err
	}
	data, text, err := readNet(file, request.File)
	return netFile{request.File, text, digest(string(data))}, err
}

// saveNet answers with the new version.
func (s *Server) saveNet(_ context.Context, net *netFile) (any, error) {
	file, err := s.netPath(net.File)
	if err != nil {
		return nil, err
	}
	data := []byte(net.Text)
	if _, err := parseNet(net.File, data); err != nil {
		return nil, err
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	if net.Version == "" {
		if source.HasEntry(file) {
			return nil, &statusError{http.StatusConflict, net.File + " exists already. Give your net another file name."}
		}
		return digest(net.Text), source.CreateFile(file, data)
	}
	old, _, err := readNet(file, net.File)
	if err != nil {
		return nil, err
	}
	if digest(string(old)) != net.Version {
		return nil, &statusError{http.StatusConflict, net.File + " has changed since you opened it. Give your net another file name, or revert to the file."}
	}
	if bytes.Contains(old, []byte("\r\n")) {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	return digest(string(data)), source.WriteFile(file, data)
}
