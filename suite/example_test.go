package suite_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite"
)

// Load a suite, check it on the CPU device and render the run.
func Example() {
	s, err := configs.Load("testdata/twice.toml")
	if err != nil {
		log.Panic(err)
	}
	out, err := os.MkdirTemp("", "results")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(out)

	method := suite.DefaultMethod()
	method.CheckOnly = true
	run, err := suite.Run(context.Background(), s, suite.Options{Device: "cpu", Out: out, Method: method})
	if err != nil {
		log.Panic(err)
	}
	if err := reports.Save(out, run); err != nil { // summary.md and the chart
		log.Panic(err)
	}
	for _, record := range run.Records {
		fmt.Println(record.Kernel, record.Compiler, record.Status)
	}
	fmt.Println("holds:", run.Holds())
	// Output:
	// twice vendor ok
	// twice llvm ok
	// holds: true
}
