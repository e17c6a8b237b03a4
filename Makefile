PYTHON ?= python3
RUN ?= runs/starter
SHARED ?= ../shared/data
FORMAT_2 := 513caec
BIN := .venv/bin
READY := .venv/ready
export PATH := $(PATH):$(CURDIR)/build/tools/bin

.PHONY: install demo test test-slow lint lock train export-int8 parity starter bench results papers

install: $(READY)

$(READY): pyproject.toml requirements-dev.txt
	test -d .venv || $(PYTHON) -m venv .venv
	test -x $(BIN)/uv || $(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -r requirements-dev.txt -e .
	touch $@

demo: $(READY)
	$(BIN)/edge-gesture run --source edge_runtime/bundled/sample.mp4
	@echo "The rendered figure in that video made these gestures:"
	@cat edge_runtime/bundled/sample.csv

test: $(READY)
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

test-slow: $(READY)
	$(BIN)/pytest -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lock:
	$(BIN)/uv pip compile pyproject.toml --extra train --extra mqtt --extra preview --group dev \
		--universal --python-version 3.11 --no-header --no-annotate --quiet -o requirements-dev.txt

train: RUN = runs/$(notdir $(abspath $(DATA)))
train: $(READY)
	$(if $(DATA),,$(error Name a data set: make train DATA=FOLDER))
	$(BIN)/edge-gesture train "$(DATA)" --out "$(RUN)"

runs/starter/model.keras: train/edge_train/shipped/starter.npz | $(READY)
	rm -rf runs/starter
	$(BIN)/python -m edge_train.starter.restore runs/starter

runs/starter/model.int8.tflite: runs/starter/model.keras
	$(BIN)/edge-gesture export runs/starter

export-int8: $(READY) $(filter runs/starter/%,$(RUN)/model.keras)
	$(BIN)/edge-gesture export "$(RUN)" --format tflite
	$(BIN)/edge-gesture export "$(RUN)" --format onnx

parity: $(READY) $(filter runs/starter/%,$(RUN)/model.int8.tflite)
	$(BIN)/edge-gesture parity "$(RUN)"

starter: $(READY)
	mkdir -p build/starter
	git show $(FORMAT_2):train/edge_train/shipped/starter.npz > build/starter/start.npz
	$(BIN)/python -m edge_train.starter.recipe build/starter --start build/starter/start.npz
	rm -rf build/starter/run
	$(BIN)/python -m edge_train.starter.restore build/starter/run
	$(BIN)/edge-gesture export build/starter/run
	cp build/starter/run/model.int8.tflite edge_runtime/bundled/starter.int8.tflite
	$(BIN)/python -m edge_export.trunk build/starter/takes
	rm -r build/starter

.venv-mediapipe/ready: | $(READY)
	$(BIN)/uv venv --quiet --allow-existing --python '>=3.10,<3.13' .venv-mediapipe
	$(BIN)/uv pip install --quiet --python .venv-mediapipe mediapipe==0.10.14
	touch $@

bench: $(READY) .venv-mediapipe/ready
	$(BIN)/python -m benchmarks.speed .venv-mediapipe/bin/python "$(SHARED)"
	$(BIN)/python -m benchmarks.startup
	$(BIN)/python -m benchmarks.cameras
	$(BIN)/python -m benchmarks.flow "$(SHARED)" build/flow.png

results: $(READY) .venv-mediapipe/ready
	$(BIN)/python -m benchmarks.starter "$(SHARED)"
	$(BIN)/python -m benchmarks.live_frames "$(SHARED)"
	$(BIN)/python -m benchmarks.commands "$(SHARED)"
	$(BIN)/python -m benchmarks.controls "$(SHARED)"
	$(BIN)/python -m benchmarks.teaching "$(SHARED)" build/results
	$(BIN)/python -m benchmarks.taught "$(SHARED)" build/taught
	$(BIN)/python -m benchmarks.scale "$(SHARED)"
	$(BIN)/python -m benchmarks.knee "$(SHARED)" build/results/feature-cache build/knee.png

papers: $(READY)
	$(BIN)/python -m benchmarks.papers "$(SHARED)" build/papers
	test -d build/papers/rgbd || $(BIN)/python -m benchmarks.rgbd_gestures build/papers/rgbd
	$(BIN)/edge-gesture ablate "$(SHARED)/emergency-signs" --out build/papers/paper --steps 400
	$(BIN)/edge-gesture ablate "$(SHARED)/utd-mhad" --out build/papers/c3d --preset c3d \
		--set streams=depth --steps 1000
	$(BIN)/edge-gesture ablate build/papers/rgbd --out build/papers/fusion --preset c3d \
		--only streams --only fusion --steps 120
