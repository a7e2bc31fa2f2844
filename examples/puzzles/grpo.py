"""Trains a model on the puzzles with TRL. Any field of `GRPOConfig` is an option.

pip install trl
fogtable puzzles --count 1000 --seed train --level single --out single.jsonl
python grpo.py --data single.jsonl --chat --output_dir trained
"""

from datasets import load_dataset
from transformers import HfArgumentParser
from trl import GRPOConfig, GRPOTrainer

from fogtable import puzzles

parser = HfArgumentParser(GRPOConfig)
parser.add_argument("--data", required=True, help="a file from `fogtable puzzles`")
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--chat", action="store_true", help="send each prompt as a user's message")
config, chosen = parser.parse_args_into_dataclasses()

data = load_dataset("json", data_files=chosen.data, split="train")
if chosen.chat:
    data = data.map(lambda line: {"prompt": [{"role": "user", "content": line["prompt"]}]})

GRPOTrainer(chosen.model, reward_funcs=puzzles.reward, args=config, train_dataset=data).train()
