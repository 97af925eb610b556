//go:build slurm

package experiment

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// cluster is a Slurm of one node on 127.0.0.1, with all its files in one folder.
type cluster struct {
	*testing.T
	dir string
}

func (c cluster) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(), "SLURM_CONF="+c.path("slurm.conf"))
	return cmd
}

func (c cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c cluster) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c cluster) daemon(name string, args ...string) {
	cmd := c.command(name, args...)
	var log strings.Builder
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &log, &log, time.Second
	c.must(cmd.Start())
	c.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
		if c.Failed() {
			c.Logf("%s:\n%s", name, &log)
		}
	})
}

// await repeats a command until it prints what is wanted.
func (c cluster) await(limit time.Duration, want, name string, args ...string) {
	c.Helper()
	for deadline := time.Now().Add(limit); ; time.Sleep(time.Second / 2) {
		out, err := c.command(name, args...).CombinedOutput()
		if err == nil && strings.TrimSpace(string(out)) == want {
			return
		}
		if time.Now().After(deadline) {
			c.Fatalf("%s printed %q (%v), want %q", name, out, err, want)
		}
	}
}

func (c cluster) freePort() int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	c.must(err)
	defer func() { c.must(listener.Close()) }()
	return listener.Addr().(*net.TCPAddr).Port
}

func startCluster(t *testing.T) cluster {
	c := cluster{t, t.TempDir()}
	// The daemons listen on the address that the machine's name stands for.
	host, err := os.Hostname()
	c.must(err)
	if address, err := net.ResolveIPAddr("ip4", host); err != nil || address.String() != "127.0.0.1" {
		t.Fatalf("this test needs /etc/hosts to give 127.0.0.1 for %s", host)
	}
	me, err := user.Current()
	c.must(err)
	c.must(os.Chmod(filepath.Dir(c.dir), 0o755)) // munge wants its socket to be reachable
	c.must(os.WriteFile(c.path("munge.key"), []byte(rand.Text()+rand.Text()), 0o600))
	c.must(os.WriteFile(c.path("cgroup.conf"), []byte("CgroupPlugin=cgroup/v1\n"), 0o644))
	c.must(os.WriteFile(c.path("slurm.conf"), fmt.Appendf(nil, `ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=%[1]d
SlurmdPort=%[2]d
SlurmUser=%[3]s
SlurmdUser=%[3]s
AuthInfo=socket=%[4]s/munge.socket
StateSaveLocation=%[4]s/state
SlurmdSpoolDir=%[4]s/spool
SlurmctldPidFile=%[4]s/slurmctld.pid
SlurmdPidFile=%[4]s/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=%[5]d
PartitionName=all Nodes=localhost Default=YES State=UP
`, c.freePort(), c.freePort(), me.Username, c.dir, runtime.NumCPU()), 0o644))
	for _, folder := range []string{"state", "spool"} {
		c.must(os.Mkdir(c.path(folder), 0o755))
	}

	c.daemon("munged", "--foreground", "--socket", c.path("munge.socket"), "--key-file", c.path("munge.key"),
		"--pid-file", c.path("munge.pid"), "--seed-file", c.path("munge.seed"))
	c.await(10*time.Second, "", "munge", "--socket", c.path("munge.socket"), "--no-input", "--output", c.path("credential"))
	c.daemon("slurmctld", "-D")
	c.daemon("slurmd", "-D", "-N", "localhost")
	c.await(time.Minute, "idle", "sinfo", "--noheader", "--format=%T")
	t.Cleanup(func() { _ = c.command("scancel", "--partition=all").Run() })
	return c
}

// TestSlurm needs Debian's slurmctld, slurmd, slurm-client and munge:
//
//	go test -tags slurm -run Slurm ./internal/task/experiment
func TestSlurm(t *testing.T) {
	c := startCluster(t)
	out := c.path("my results")
	submit := c.command("./slurm.sh", "3")
	submit.Env = append(submit.Env, "PINN_EXPERIMENT=quick", "PINN_OUT="+out)
	if said, err := submit.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	c.await(8*time.Minute, "", "squeue", "--noheader")

	jobs, _ := filepath.Glob(filepath.Join(out, "runs", "slurm", "*"))
	for i := 1; i <= 3; i++ {
		if log := read(t, jobs[0], fmt.Sprintf("shard-%d.log", i)); !strings.Contains(log, fmt.Sprintf("Shard %d/3 did", i)) {
			t.Errorf("shard %d's log:\n%s", i, log)
		}
	}
	if log := read(t, jobs[0], "draw.log"); !strings.Contains(log, " 0 done now") {
		t.Errorf("the drawing job's log:\n%s", log)
	}
	if !strings.Contains(read(t, out, "runs", "quick", readmeFile), "figure-5.4") {
		t.Error("the README lacks the last figure")
	}
}
