package system

import "fmt"

// Phrase names the activity within a sentence: `the invoke "Ship"`.
func (a *Activity) Phrase() string {
	switch title := a.Title(); {
	case title != a.Tag:
		return fmt.Sprintf(`the %s "%s"`, a.Tag, title)
	case a.Port != nil:
		return fmt.Sprintf("the %s of %s", a.Tag, a.Port)
	default:
		return "the " + a.Tag
	}
}
