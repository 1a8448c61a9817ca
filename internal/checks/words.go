package checks

import (
	"fmt"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// describe names an activity within a sentence: `the invoke "Ship"`.
func describe(a *system.Activity) string {
	switch title := a.Title(); {
	case title != a.Tag:
		return fmt.Sprintf(`the %s "%s"`, a.Tag, title)
	case a.Port != nil:
		return fmt.Sprintf("the %s of %s", a.Tag, a.Port)
	default:
		return "the " + a.Tag
	}
}

func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

const stuck = "A run gets stuck: nothing can happen, and it has not ended."
