package outputs

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A component is a Camunda form, or a part of one.
type component struct {
	ID, Type, Key, Path         string
	ValuesKey, ValuesExpression string
	Values                      []struct{ Value any }
	Validate                    struct{ Required any }
	Conditional                 struct{ Hide any }
	Disabled, Readonly          any
	Components                  []component
}

func isOn(setting any) bool { return setting != nil && setting != false && setting != "" }

// Form reads the JSON of a Camunda form, and returns its id and the fields that offer a choice.
func Form(text []byte) (id string, fields []Field, err error) {
	var form component
	if err := json.Unmarshal(text, &form); err != nil {
		return "", nil, err
	}
	fields = form.choices("", false)
	// A key that occurs twice gets the value of either field.
	count := map[string]int{}
	form.countKeys(count)
	for i := range fields {
		fields[i].Open = fields[i].Open || count[fields[i].Name] > 1
	}
	return form.ID, fields, nil
}

func (c *component) countKeys(count map[string]int) {
	count[c.Key]++
	for i := range c.Components {
		c.Components[i].countKeys(count)
	}
}

// choices takes a field that need not be filled in as open: it may keep the value that it had.
func (c *component) choices(prefix string, optional bool) (fields []Field) {
	optional = optional || isOn(c.Conditional.Hide) || isOn(c.Disabled) || isOn(c.Readonly)
	switch c.Type {
	case "radio", "select":
		f := Field{Name: prefix + c.Key, Open: optional || c.Validate.Required != true || c.ValuesKey != "" || c.ValuesExpression != ""}
		for _, v := range c.Values {
			if text, ok := v.Value.(string); ok {
				f.Values = append(f.Values, Text(text))
			} else {
				f.Open = true
			}
		}
		return []Field{f}
	case "dynamiclist":
		return nil
	}
	if c.Path != "" {
		prefix += c.Path + "."
	}
	for i := range c.Components {
		fields = append(fields, c.Components[i].choices(prefix, optional)...)
	}
	return fields
}

// Inline returns the enumerations among the extension elements of a task or a start
// event: the form fields of Camunda 7, and the form properties of Flowable and Activiti.
func Inline(extensions *source.Element) (fields []Field) {
	for _, e := range slices.Concat(slices.Collect(extensions.Child("formData").All("formField")), slices.Collect(extensions.All("formProperty"))) {
		if e.Attr("type") != "enum" {
			continue
		}
		required, fixed := e.Attr("required") == "true", e.Attr("writable") == "false" || e.Attr("expression") != ""
		for constraint := range e.Child("validation").All("constraint") {
			required, fixed = required || constraint.Attr("name") == "required", fixed || constraint.Attr("name") == "readonly"
		}
		f := Field{Name: cmp.Or(e.Attr("variable"), e.Attr("id")), Open: !required || fixed}
		for v := range e.All("value") {
			f.Values = append(f.Values, Text(v.Attr("id")))
		}
		fields = append(fields, f)
	}
	return fields
}
