package t1

import (
	"strings"
	"testing"
)

// everyKey has each key of T1 1.0.0 that clgap does not read, beside few of those that it does.
const everyKey = `{"Search": {}, "Budget": [], "General": {}, "Comment": "a tool's own key",
"ConfigurationSpace": {"TuningParameters": [{"Name": "n", "Type": "int", "Values": "[1]"}],
  "Conditions": [{"Parameters": ["n"], "Expression": "n > 0"}]},
"KernelSpecification": {"Device": {}, "Profiling": false, "ProblemName": "", "SimulationInput": "",
  "Language": "OpenCL", "GlobalSizeType": "OpenCL",
  "KernelName": "k", "KernelFile": "k.cu", "compilerOptions": [], "GlobalSize": {"X": "1"}, "LocalSize": {"X": "1"},
  "Arguments": [{"Name": "y", "Type": "int32", "TypeSize": 4, "RandomSeed": 1, "AccessType": "ReadWrite"}],
  "ReferenceArguments": [{"Name": "r", "TargetName": "y", "FillType": "BinaryRaw", "FillValue": 0, "RandomSeed": 1,
    "ValidationMethod": "SideBySideComparison"}]}}`

func TestAMisspeltKeyOrWordIsNeverPassedOver(t *testing.T) {
	if _, err := Convert([]byte(everyKey), "/", "/"); err != nil {
		t.Fatal(err)
	}
	for key, typo := range map[string]string{
		"ConfigurationSpace": "Configuration_Space", "Conditions": "Condtions", "compilerOptions": "CompilerOption",
		"AccessType": "AcessType", "ReferenceArguments": "ReferenceArgument", "KernelName": "Kernel Name",
		"OpenCL": "OpneCL", "ReadWrite": "ReadWirte", "BinaryRaw": "BinaryRwa",
		"SideBySideComparison": "SideBySideComparsion",
	} {
		_, err := Convert([]byte(strings.Replace(everyKey, key, typo, 1)), "/", "/")
		if err == nil || !strings.Contains(strings.ToLower(err.Error()), `did you mean "`+strings.ToLower(key)) {
			t.Errorf("%s gives the error %v", typo, err)
		}
	}
}

func TestAWordsCaseDoesNotChangeTheLaunch(t *testing.T) {
	got, err := Convert([]byte(strings.ReplaceAll(everyKey, "OpenCL", "opencl")), "/", "/")
	if err != nil || !strings.Contains(got, "\nglobal = [1, 1, 1]") {
		t.Errorf("want a global size, got %v:\n%s", err, got)
	}
}

func TestAConstantNeedsItsValue(t *testing.T) {
	for _, key := range []string{`"FillType": "Constant"`, `"MemoryType": "Scalar"`} {
		_, err := Convert([]byte(strings.Replace(everyKey, `"TypeSize": 4`, key, 1)), "/", "/")
		if err == nil || !strings.Contains(err.Error(), "no FillValue") {
			t.Errorf("%s gives the error %v", key, err)
		}
	}
}
