"""The networks, their training and their checkpoints: the only home of torch and transformers."""
