package config

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
)

// checkNames refuses a variable that looks like ours but is not.
func checkNames() error {
	for _, entry := range slices.Sorted(slices.Values(os.Environ())) {
		name, value, _ := strings.Cut(entry, "=")
		if upper := strings.ToUpper(name); value != "" && os.Getenv(upper) == value { // as on Windows, which ignores case
			name = upper
		}
		if err := checkName(name); err != nil {
			return err
		}
	}
	return nil
}

func checkName(name string) error {
	word, ours := strings.CutPrefix(strings.ToUpper(name), prefix+"_")
	if ours && (!slices.Contains(settingWords(), word) || name != prefix+"_"+word) {
		return fmt.Errorf("%.60s is not a setting%s (--help lists them all)", name, advise(word[:min(len(word), 60)], settingWords()))
	}
	return nil
}

// settingWords returns the settings' names without their prefix.
var settingWords = sync.OnceValue(func() (words []string) {
	for _, v := range describe(Default()) {
		words = append(words, strings.TrimPrefix(v.name, prefix+"_"))
	}
	return words
})

// otherNames are what other programs, and the equations, call some settings.
var otherNames = map[string]string{
	"LEARNING_RATE": "LR STEP_SIZE", "HIDDEN": "LAYERS WIDTH WIDTHS DEPTH NEURONS", "TIME_LIMIT": "TIME TIMEOUT MAX_TIME",
	"MESH": "CELLS GRID RESOLUTION", "ORDER": "DEGREE", "PRECISION": "DTYPE", "EPOCHS": "ITERATIONS ITERS MAX_ITER",
	"BOUNDARY": "DIRICHLET BC G", "SOURCE": "RHS FORCING F", "TARGET": "DESIRED YD Y_D", "DOMAIN": "GEOMETRY SHAPE OMEGA",
	"GAMMA": "REGULARISATION REGULARIZATION ALPHA LAMBDA NU", "TOLERANCE": "RTOL ACCURACY", "PARAMS": "PARAMETERS", "POINTS": "COLLOCATION",
	"OUT": "OUTPUT OUTDIR DIR FOLDER", "LOWER": "U_MIN UMIN", "UPPER": "U_MAX UMAX", "TASK": "MODE", "NEWTON_STEPS": "STEPS",
	"DIFFUSION": "CONDUCTIVITY THERMAL_CONDUCTIVITY DIFFUSIVITY KAPPA MATERIAL MATERIALS", "VELOCITY": "ADVECTION CONVECTION WIND",
	"WALLS": "NEUMANN NEUMAN ROBIN FLUX BOUNDARY_FLUX INSULATED BCS", "DEFINE": "DEFINITIONS CONSTANTS LET", "OBSERVE": "OBSERVATION OBSERVED",
	"ZONES": "HEATERS ACTUATORS", "SENSORS": "READINGS MEASUREMENTS PROBES THERMOCOUPLES", "SPARSITY": "BETA L1 SPARSE", "MISFIT": "NOISE DISCREPANCY RMS RMS_MISFIT",
	"DURATION": "T TIME FINAL_TIME END_TIME T_END T_FINAL TMAX T_MAX TF END HORIZON TIME_HORIZON TOTAL_TIME TRANSIENT",
	"INITIAL":  "Y0 Y_0 T0 T_0 IC INIT START", "CAPACITY": "RHO DENSITY SPECIFIC_HEAT CP",
	"FINAL_TARGET": "TERMINAL TERMINAL_TARGET END_TARGET TARGET_FINAL FINAL_STATE Y_T YT", "FINAL_OBSERVE": "FINAL_WEIGHT TERMINAL_WEIGHT W_T",
}

// lacking is what people look for, and pinnoc does not have.
var lacking = []struct{ words, fact string }{
	{"PERIODIC", "pinnoc has no periodic walls; PINN_WALLS gives each a value or a flux"},
	{"TIME_STEP TIME_STEPS TIMESTEP TIMESTEPS DT NT NSTEPS", "pinnoc chooses its time steps to meet PINN_TOLERANCE; PINN_DURATION is the whole length of time"},
	{"TIMES SNAPSHOTS FRAMES", "pinnoc chooses the times of its pictures; PINN_AT gives values at any times"},
	{"DIM DIMENSION DIMENSIONS", "pinnoc solves problems in two dimensions only"},
	{"OPTIMIZER OPTIMISER LBFGS", "pinnoc has no choice of optimiser; it takes PINN_EPOCHS of Adam, and then PINN_NEWTON_STEPS of Gauss–Newton"},
	{"ACTIVATION", "pinnoc has no choice of activation; it is tanh"},
	{"BATCH", "pinnoc has no batches; each step uses all PINN_POINTS"},
	{"GPU CUDA DEVICE", "pinnoc runs on the CPU only"},
	{"THREADS WORKERS CORES", "pinnoc uses all cores, or as many as GOMAXPROCS says"},
	{"UNIT UNITS", "pinnoc converts no units; give the domain and all files in the same ones"},
}

// advise says what may have been meant by an unknown name without its prefix, or nothing.
func advise(word string, known []string) string {
	suggest := func(test func(setting string) bool) string {
		var names []string
		for _, setting := range known {
			if test(setting) {
				names = append(names, prefix+"_"+setting)
			}
		}
		if len(names) == 0 {
			return ""
		}
		return "; did you mean " + strings.Join(names, " or ") + "?"
	}
	for _, test := range []func(string) bool{
		func(setting string) bool {
			return word == setting || slices.Contains(strings.Fields(otherNames[setting]), word)
		},
		func(setting string) bool { return isSlip(word, setting) },
	} {
		if advice := suggest(test); advice != "" {
			return advice
		}
	}
	for _, lack := range lacking {
		if slices.ContainsFunc(strings.Fields(lack.words), func(other string) bool { return holds(word, other) || isSlip(word, other) }) {
			return ": " + lack.fact
		}
	}
	return suggest(func(setting string) bool {
		return holds(word, setting) || holds(setting, word) || len(word) >= 3 && strings.HasPrefix(setting, word)
	})
}

// isSlip reports whether typed is the word with one letter wrong, two swapped, or in a long word two wrong.
func isSlip(typed, word string) bool {
	d := levenshtein.ComputeDistance(typed, word)
	letters := func(s string) []byte { return slices.Sorted(slices.Values([]byte(s))) }
	return d <= 1 && len(word) >= 4 || d == 2 && (len(word) >= 8 || len(word) >= 3 && slices.Equal(letters(typed), letters(word)))
}

// holds reports whether part is one or more whole words of a name.
func holds(name, part string) bool { return strings.Contains("_"+name+"_", "_"+part+"_") }
