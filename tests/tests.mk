# The Makefile's goals for tests, lint, fuzzing and the benchmark.

PYTHON ?= /usr/bin/python3
SANITIZE := -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer
CMOCKA = $(shell $(PKG_CONFIG) --cflags --libs cmocka)
C_FILES = $(wildcard include/*.h src/*/*.[ch] tests/*/*.[ch])
ENGINE_TESTS := $(wildcard tests/engine/*.c)
INNER_OBJECTS := $(filter-out %/main.o,$(PROGRAM_OBJECTS)) $(LIBRARY_OBJECTS)

.PHONY: test test-programs sanitized lint format fuzz fuzzers bench

sanitized: $(GLAD) build/library_files.c build/program_files.c
	@sh src/packages.sh require test
	@$(MAKE) --no-print-directory BUILD=build/sanitized CFLAGS='$(SANITIZE)' test-programs

test-programs: $(BUILD)/slope $(BUILD)/engine-tests $(BUILD)/unit-tests $(BUILD)/orbits

# These two see only slope.h and the library.
$(BUILD)/engine-tests: $(ENGINE_TESTS) tests/engine/harness.h $(BUILD)/libslope.a
	$(CC) -std=c11 -D_GNU_SOURCE -Iinclude $(CFLAGS) $(filter-out %.h,$^) $(LIBRARY_LIBS) $(CMOCKA) \
		-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup -o $@

$(BUILD)/orbits: tests/programs/orbits.c $(BUILD)/libslope.a
	$(CC) -std=c11 -Iinclude $(CFLAGS) $^ $(LIBRARY_LIBS) -o $@

$(BUILD)/unit-tests: $(wildcard tests/unit/*.c) $(INNER_OBJECTS)
	$(CC) $(COMPILE_FLAGS) $(CFLAGS) $^ $(LIBS) $(CMOCKA) -o $@

build/faults.so: tests/programs/faults.c | $(GLAD)
	$(CC) $(COMPILE_FLAGS) -O1 -shared -fPIC $< -ldl -o $@

# TESTS='-k name' chooses among them.
test: all sanitized build/faults.so
	$(PYTHON) -B -m pytest -q -p no:cacheprovider tests $(TESTS)

TIDY := $(patsubst %,build/lint/%.ok,$(filter %.c,$(C_FILES)))
build/lint/%.ok: % $(filter %.h,$(C_FILES)) .clang-tidy | $(GLAD)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(COMPILE_FLAGS) 2>$@.log || { cat $@.log; false; }
	@$(if $(filter src/%,$<),$(CC) $(COMPILE_FLAGS) -O2 -Werror -c $< -o /dev/null)
	@touch $@

lint: $(TIDY)
	@clang-format --dry-run --Werror $(C_FILES)
	cd man && mandoc -Tlint *.[1-9]

format:
	@clang-format -i $(C_FILES)

# Each runs for FUZZ_SECONDS, and keeps its corpus and its finds under build/fuzz.
FUZZ_SECONDS ?= 600
FUZZERS ?= deck expand log npy
fuzz: $(GLAD) build/library_files.c build/program_files.c
	@$(MAKE) --no-print-directory BUILD=build/fuzz CC=clang \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' $(FUZZERS:%=run-fuzzer-%)

FUZZED_OBJECTS := $(filter $(addprefix $(BUILD)/src/,base/% glsl/% deck/%) %/library_files.o,$(INNER_OBJECTS))
.PRECIOUS: $(BUILD)/fuzzer-%
$(BUILD)/fuzzer-%: tests/fuzz/%.c $(FUZZED_OBJECTS)
	$(CC) $(COMPILE_FLAGS) $(CFLAGS) -fsanitize=fuzzer $^ $(LIBS) -o $@

run-fuzzer-%: $(BUILD)/fuzzer-%
	$(PYTHON) -B tests/fuzz/seed.py $* $(BUILD)/corpus-$*
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -max_len=8192 -artifact_prefix=$(BUILD)/$*- \
		$(BUILD)/corpus-$* 2>$(BUILD)/$*.log || { tail -n 60 $(BUILD)/$*.log; false; }
	@tail -n 2 $(BUILD)/$*.log

build/bench-%: tests/bench/%.c build/libslope.a
	$(CC) $(COMPILE_FLAGS) $(CFLAGS) $^ build/glad.o $(LIBS) -o $@

# BENCH='words' chooses among the measurements; GLSLVIEWER names that program, to measure it too.
bench: all build/bench-floor build/bench-api
	@sh src/packages.sh require bench
	$(PYTHON) -B tests/bench/bench.py $(BENCH)
