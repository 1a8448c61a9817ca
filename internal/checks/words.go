package checks

import (
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

func describe(a *system.Activity) string { return a.Phrase() }

func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

const stuck = "A run gets stuck: nothing can happen, and it has not ended."
