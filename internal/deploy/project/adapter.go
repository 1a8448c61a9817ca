package project

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// An Access says what a call does to the system behind it.
type Access int

const (
	// MayWrite is for a call that can do either, such as a stored procedure.
	MayWrite Access = iota
	// Reads is for a call that changes nothing.
	Reads
	// Writes is for a call that changes or sends something.
	Writes
)

// An Operation is what an adapter file or a WADL file says about one.
type Operation struct {
	Place
	Name string
	// Adapter is db, file, ftp, jms, rest and so on, in lower case.
	Adapter string
	// Inbound says that the adapter starts the exchange.
	Inbound bool
	Access  Access
	// Properties are those of the interaction or activation.
	Properties Properties
}

// Operations lists those of a port that is bound to an adapter or to REST. It
// has none if the file is missing or cannot be read.
func (f *Finder) Operations(p *Port) []Operation {
	if p == nil || p.Binding == nil {
		return nil
	}
	path := f.Locate(p.File, p.Binding.Config)
	if path == "" {
		return nil
	}
	return f.adapters.get(path, func() []Operation {
		root, _ := readXML(path)
		var found []Operation
		for e := range root.Descendants() {
			switch e.Name {
			case "interaction-spec", "activation-spec":
				op := Operation{
					Place: placeOf(e), Name: attr(e.Parent, "operation"), Adapter: strings.ToLower(attr(root, "adapter")),
					Inbound: e.Name == "activation-spec", Properties: properties(e),
				}
				op.Access = interaction(attr(e, "className"), op.Properties)
				found = append(found, op)
			case "method":
				own := first(e.Attrs, func(a source.Attr) bool { return a.Space != "" && (a.Name == "name" || a.Name == "wsdlOperation") })
				found = append(found, Operation{Place: placeOf(e), Name: own.Value, Adapter: "rest", Access: HTTPAccess(attr(e, "name"))})
			}
		}
		return found
	})
}

// HTTPAccess returns what a request with a method does.
func HTTPAccess(method string) Access {
	switch strings.ToUpper(strings.TrimSpace(method)) {
	case "GET", "HEAD", "OPTIONS":
		return Reads
	case "POST", "PUT", "PATCH", "DELETE":
		return Writes
	default:
		return MayWrite
	}
}

// SQLAccess returns what a statement does, by its first word.
func SQLAccess(statement string) Access {
	for word := range strings.FieldsSeq(strings.ToLower(strings.TrimLeft(statement, "( \t\n"))) {
		switch word {
		case "select":
			return Reads
		case "insert", "update", "delete", "merge", "truncate":
			return Writes
		}
		break
	}
	return MayWrite
}

// interaction goes by the name of the class that an adapter file names.
func interaction(class string, ps Properties) Access {
	name, ok := strings.CutSuffix(class[strings.LastIndex(class, ".")+1:], "InteractionSpec")
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
	}
	switch {
	case !ok:
		return MayWrite
	case has("PureSQL"):
		return SQLAccess(ps.Value("SqlString"))
	case has("Read", "List", "Search", "Compare", "Chunked", "QueryByExample"):
		if strings.EqualFold(ps.Value("DeleteFile"), "true") {
			return Writes
		}
		return Reads
	case has("Write", "Produce", "Enqueue", "Add", "Delete", "Modify", "Io", "Ums") || name == "File" || name == "FTP":
		return Writes
	default:
		return MayWrite
	}
}

// A Retry says how often a call that fails is made again.
type Retry struct {
	Place
	// Count is the number of further attempts, or Unlimited if it is no number.
	Count int
	// Interval is the pause before the first, or negative if it is not known.
	Interval time.Duration
	// Backoff, if above 1, multiplies the pause each time.
	Backoff int
}

// Unlimited is the count of a retry that may go on for ever.
const Unlimited = math.MaxInt32

// Retry returns what the jca.retry properties of a reference ask of its adapter.
// The count is 0 if they ask nothing.
func (p *Port) Retry() Retry {
	if p == nil {
		return Retry{}
	}
	count := p.Properties.Find("jca.retry.count")
	backoff, _ := strconv.Atoi(p.Properties.Value("jca.retry.backoff"))
	return Retry{count.Place, Count(count.Value), Seconds(p.Properties.Value("jca.retry.interval")), backoff}
}

// Count reads a number of retries. What deployment fills in, such as "${n}", or
// what is negative, may be any number.
func Count(text string) int {
	n, err := strconv.ParseInt(cmp.Or(text, "0"), 10, 32)
	if err != nil || n < 0 {
		return Unlimited
	}
	return int(n)
}

// Seconds reads a retry interval. It is negative if the text is no number.
func Seconds(text string) time.Duration {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return -1
	}
	return time.Duration(n) * time.Second
}
