package ranges_test

import (
	"fmt"

	"github.com/cpgscan/cpgscan/internal/ranges"
)

func ExampleMerge() {
	list := []ranges.Range{{Start: 23, End: 30}, {End: 10}, {Start: 2, End: 5}, {Start: 12, End: 20}}
	fmt.Println(ranges.Merge(list, 2))
	// Output: [{0 20} {23 30}]
}
