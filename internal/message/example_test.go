package message_test

import (
	"fmt"

	"github.com/cpgscan/cpgscan/internal/message"
)

func ExampleFormatCount() {
	fmt.Println(message.FormatCount(0, "gene"), message.FormatCount(1, "gene"), message.FormatCount(2, "gene"))
	// Output: 0 genes 1 gene 2 genes
}

func ExampleQuoteShell() {
	fmt.Println(message.QuoteShell("cpgscan", "-r", "chr1:1-5", "", "it's $HOME.fa"))
	// Output: cpgscan -r chr1:1-5 '' 'it'\''s $HOME.fa'
}
