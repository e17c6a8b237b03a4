"""Add your gestures to the bundled ones: python examples/train_and_export.py DATA RUN [STEPS]"""

import sys

from edge_export import export
from edge_train import train

steps = int(sys.argv[3]) if len(sys.argv) > 3 else None
result = train(sys.argv[1], sys.argv[2], keep_bundled=True, steps=steps)
print(f"The model knows {', '.join(result.labels)}.")
print(f"Its validation accuracy is {result.scores['validation'].accuracy:.0%}.")
print(f"Copy {export(result.run).path} to the device.")
