package protocol

import (
	"fmt"
	"reflect"
	"strings"
)

// StepFields holds the fields of Step other than Do, by their JSON names.
var StepFields = func() map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for field := range reflect.TypeFor[Step]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "do" {
			fields[name] = field
		}
	}
	return fields
}()

// Slot returns a pointer to the field with a JSON name, or nil if there is none.
func (s *Step) Slot(name string) any {
	if _, found := StepFields[name]; !found {
		return nil
	}
	return s.field(name).Addr().Interface()
}

func (s *Step) field(name string) reflect.Value {
	return reflect.ValueOf(s).Elem().FieldByIndex(StepFields[name].Index)
}

// isGiven reports whether a field has a value. One that is a pointer has, even if that is empty or false.
func (s Step) isGiven(name string) bool {
	value := s.field(name)
	return !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0)
}

// isSet reports whether a field has a value other than empty, zero or false.
func (s Step) isSet(name string) bool {
	return s.isGiven(name) && !reflect.Indirect(s.field(name)).IsZero()
}

func (s Step) fieldText(name string) string {
	value := reflect.Indirect(s.field(name))
	if !value.IsValid() {
		return ""
	}
	if list, isList := value.Interface().([]string); isList {
		return strings.Join(list, ", ")
	}
	return fmt.Sprint(value.Interface())
}
