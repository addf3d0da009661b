"""`homebody train navigator`."""

from homebody.training.cards import Trained
from homebody.training.loop import fit
from homebody.training.navigation.finishing import Finishing
from homebody.training.navigation.settings import NavigatorSettings


def train(settings: NavigatorSettings) -> Trained:
    """The baseline that does not explore, from the weights of `homebody train route-warm-up`."""
    return fit(Finishing(settings), settings)
