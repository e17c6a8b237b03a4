"""Rendered pictures for people: the bundled sample stream, and an animation of each gesture.

python -m edge_train.synthetic.showcase STREAM FOLDER       needs ffmpeg
"""

import subprocess
import sys
from pathlib import Path

import numpy as np

from edge_train.synthetic.film import Shot, film
from edge_train.synthetic.motions import on_request
from edge_train.synthetic.motions.gestures import EXEMPLARS
from edge_train.synthetic.takes import Take, stream_take

FPS = 15


def encode(take: Take, height: int, seed: int, path: Path, options: str) -> None:
    shot = Shot(height, FPS, distance=1.15, plain=True)
    frames = np.stack([frame for frame, _ in film(take, shot, np.random.default_rng(seed))])
    source = f"-f rawvideo -pix_fmt bgr24 -s {frames.shape[2]}x{height} -r {FPS} -i -"
    command = ["ffmpeg", "-v", "error", "-y", *source.split(), *options.split(), str(path)]
    subprocess.run(command, input=frames.tobytes(), check=True)


def main(stream: Path, folder: Path, seed: int = 10) -> None:
    take = stream_take(list(EXEMPLARS.values()), np.random.default_rng(seed), left_handed=False)
    encode(take, 480, seed, stream, "-c:v libx264 -crf 30 -pix_fmt yuv420p")
    rows = [f"{span.label},{span.start:.2f},{span.end:.2f}\n" for span in take.spans]
    stream.with_suffix(".csv").write_text("".join(["label,start,end\n", *rows]))
    # Mirrored, so that a reader can copy it as they would in a looking glass.
    palette = "hflip,hqdn3d=8:8:20:20,split[a][b];[a]palettegen=24[p];[b][p]paletteuse=none"
    for label, motion in (EXEMPLARS | on_request.EXEMPLARS).items():
        take = stream_take([motion], np.random.default_rng(seed), left_handed=False, distractors=0)
        encode(take, 120, seed, folder / f"{label}.gif", f"-ss 0.5 -vf {palette}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
