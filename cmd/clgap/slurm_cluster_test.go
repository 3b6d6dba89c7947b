package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/testsupport/need"
)

// slurmConf describes two nodes on loopback. The host is called localhost so
// that, with NoInAddrAny, no daemon listens on another address.
const slurmConf = `ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=%[3]d
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=%[2]s
SlurmdUser=%[2]s
AuthType=auth/munge
AuthInfo=socket=%[1]s/munge
StateSaveLocation=%[1]s/state
SlurmdSpoolDir=%[1]s/spool-%%n
SlurmctldPidFile=%[1]s/slurmctld.pid
SlurmdPidFile=%[1]s/%%n.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
ReturnToService=2
KillWait=2
NodeName=a NodeHostname=localhost NodeAddr=127.0.0.1 Port=%[4]d CPUs=4 Features=mi300x
NodeName=b NodeHostname=localhost NodeAddr=127.0.0.1 Port=%[5]d CPUs=4 Features=mi300x
PartitionName=gpu Nodes=a,b Default=YES State=UP
`

// A cluster is a private Slurm, with no accounting.
type cluster struct{ env []string }

func startCluster(t *testing.T) *cluster {
	t.Helper()
	need.Program(t, "sbatch")
	daemons := map[string]string{}
	for _, name := range []string{"munged", "slurmctld", "slurmd"} {
		daemons[name] = need.File(t, name, "/usr/sbin/"+name)
	}
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	conf, key := filepath.Join(dir, "slurm.conf"), filepath.Join(dir, "key")
	ports := freePorts(t, 3)
	writeSlurmFile(t, conf, fmt.Sprintf(slurmConf, dir, me.Username, ports[0], ports[1], ports[2]))
	writeSlurmFile(t, key, strings.Repeat(dir, 2))
	c := &cluster{append(os.Environ(), "SLURM_CONF="+conf, "XDG_CACHE_HOME="+t.TempDir(),
		"CLGAP_LOCK_DIR="+t.TempDir(), "OCL_ICD_VENDORS="+need.CPUDevice(t))}
	start := func(name string, args ...string) {
		var log strings.Builder
		cmd := c.command(dir, daemons[name], args...)
		cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &log, &log, time.Second
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // with its helpers; it may be dead already
			_ = cmd.Wait()
			if t.Failed() {
				t.Logf("%s:\n%s", name, &log)
			}
		})
	}
	start("munged", "--foreground", "--force", "--socket="+dir+"/munge", "--key-file="+key,
		"--pid-file="+dir+"/munged.pid", "--seed-file="+dir+"/seed")
	waitUntil(t, "munged listens", func() bool { _, err := os.Stat(dir + "/munge"); return err == nil })
	start("slurmctld", "-D")
	start("slurmd", "-D", "-N", "a")
	start("slurmd", "-D", "-N", "b")
	waitUntil(t, "both nodes are idle", func() bool {
		out, _ := c.command(dir, "sinfo", "--noheader", "--format=%D %t").Output()
		return string(out) == "2 idle\n"
	})
	t.Cleanup(func() {
		c.output(t, "scancel", "--user="+me.Uid)
		waitUntil(t, "the queue is empty", func() bool { return c.output(t, "squeue", "--noheader") == "" })
	})
	return c
}

// command returns a process that dies with the test, however that ends.
func (c *cluster) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, c.env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return cmd
}

func (c *cluster) output(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := c.command("/", program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func freePorts(t *testing.T, n int) (ports []int) {
	t.Helper()
	for range n {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer l.Close()
		ports = append(ports, l.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

func writeSlurmFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// waitUntil polls a condition. The deadline is there only to report a hang.
func waitUntil(t *testing.T, what string, passed func() bool) {
	t.Helper()
	for start := time.Now(); !passed(); time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > 40*time.Second {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
