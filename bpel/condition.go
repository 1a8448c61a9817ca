package bpel

import "github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"

// CheckCondition says why a text is no XPath expression, or returns nil.
func CheckCondition(text string) error {
	_, err := xpath.Parse(text)
	return err
}
