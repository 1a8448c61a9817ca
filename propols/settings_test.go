package propols_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/propols"
)

func TestSettingsOfACheckSurviveConversion(t *testing.T) {
	f, err := propols.Parse("r.yaml", []byte(`
exclude: [target, "**/old"]
map: {"oramds:/apps": ../mds}
baseline: known.json
fail-on: never
rules: ['started:“Sign off” Precedes "the “big” one"']`))
	require.NoError(t, err)
	roundTrip(t, f)
	owl, err := f.OWL()
	require.NoError(t, err)
	f, err = propols.Parse("r.owl", owl)
	require.NoError(t, err)
	assert.Equal(t, []string{"target", "**/old", "oramds:/apps", "../mds", "known.json", "never"},
		[]string{f.Exclude[0].Value, f.Exclude[1].Value, f.Map[0].Prefix, f.Map[0].Folder.Value, f.Baseline.Value, string(f.FailOn)})
	assert.Equal(t, []string{`started:"Sign off" Precedes "the “big” one"`}, sentences(f))
}

func TestStraighten(t *testing.T) {
	for text, want := range map[string]string{
		`$a = “gold” or $a = ‘it’s’`: `$a = "gold" or $a = "it’s"`,
		`$a = '“x”' or $a = "‘y’"`:   `$a = '“x”' or $a = "‘y’"`,
		`$a = “open`:                 `$a = “open`,
		`o'clock & “b c”`:            `o'clock & "b c"`,
	} {
		assert.Equal(t, want, propols.Straighten(text))
	}
}
