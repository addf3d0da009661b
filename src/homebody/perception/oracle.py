"""Perfect perception."""

from homebody.core.observations import Observation
from homebody.perception.detections import detections_from_labels
from homebody.perception.view import ALL_CHANNELS, View


class OraclePerceiver:
    """True depth, and the class and mask of every object in view."""

    channels = ALL_CHANNELS

    def perceive(self, view: View) -> Observation:
        depth, instance = view.truth()
        return Observation(view.rgb, depth, detections_from_labels(instance, view.classes))
