"""`linkmill train`."""

import click

from linkmill.services import snippets
from linkmill.services.cli.calls import ask
from linkmill.services.cli.commands.harvest import encoder_option
from linkmill.services.cli.options import Where, where_options
from linkmill.services.cli.terminal import say
from linkmill.services.snippets.editorial.values import Training, TrainSettings


@click.command("train")
@encoder_option
@where_options()
def command(encoder: str, where: Where) -> None:
    """Refit the ranking of snippets from the stored judgements.

    The new weights are kept only if they rank better, on entities that they have not seen.

    \b
    Example:
      linkmill train
    """
    training: Training = ask(where, snippets.train, TrainSettings(encoder))
    say(
        f"Cross-validated on {training.snippets:,} judged snippets of {training.entities:,} entities.",
        f"Rank correlation: {training.old_correlation:.2f} before, {training.new_correlation:.2f} refitted.",
        "The next harvest uses the new weights." if training.adopted else "The old weights stay.",
    )
