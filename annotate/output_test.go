package annotate

import (
	"errors"
	"reflect"
	"slices"
	"testing"
)

func TestAddChainsEveryFunctionUntilAnError(t *testing.T) {
	errDiskFull := errors.New("disk errDiskFull")
	for field := range reflect.TypeFor[Output]().Fields() {
		var all Output
		var called []int
		for i, err := range []error{nil, errDiskFull, nil} {
			var more Output
			reflect.ValueOf(&more).Elem().FieldByIndex(field.Index).Set(reflect.MakeFunc(field.Type,
				func([]reflect.Value) []reflect.Value {
					called = append(called, i)
					return []reflect.Value{reflect.ValueOf(&err).Elem()}
				}))
			all.Add(more)
			all.Add(Output{})
		}
		result := reflect.ValueOf(all).FieldByIndex(field.Index).Call([]reflect.Value{reflect.Zero(field.Type.In(0))})
		if err := result[0].Interface(); err != any(errDiskFull) || !slices.Equal(called, []int{0, 1}) {
			t.Errorf("%s: calls %v, error %v", field.Name, called, err)
		}
	}
}
