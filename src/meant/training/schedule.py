"""The defaults that follow from how much data there is."""

from meant.config import BILSTM, ENGLISH_ENCODER, MULTILINGUAL_ENCODER, Config


def defaults_for(sentences: int, has_slots: bool, config: Config) -> dict[str, float]:
    """Little data needs more passes and more new sentences. Much data can take more mishearing."""

    def epochs(for_600: int, power: float, fewest: int, most: int) -> int:
        return int(max(fewest, min(most, round(for_600 * (600 / sentences) ** power))))

    large, adapted = sentences >= 5000, config.adapter and config.encoder == ENGLISH_ENCODER
    # The papers' presets have little augmentation, and overfit sooner.
    if config.encoder == BILSTM:
        passes = epochs(30, 0.47, 20, 150) if config.preset == "jpis" else epochs(100, 0.47, 2, 150)
    else:
        passes = epochs(20, 0.85 if config.preset == "c2a" else 0.47, 2, 40)
    defaults = {
        "epochs": passes,
        "student_epochs": epochs(80, 0.6, 3, 150),
        "second_epochs": epochs(5, 0.47, 2, 10),
        "spoken_rate": 0.2 if large else 0.3 if adapted else 0.4,
        "batch_size": 64 if large else 32,
        "mishear": 0.18 if large else 0.12,
        "swap_values": 0.15 if large else 0.4,
        # With its lower half frozen the encoder forgets less. With very few steps, cues need all of it.
        "frozen_layers": 3 if adapted and sentences >= 400 and not large else 0,
    }
    if config.encoder == MULTILINGUAL_ENCODER and config.spoken:
        # A pass costs twice as much, so it has fewer. It has no adapter, so they hold more cues.
        defaults["epochs"] = min(passes, max(20, 2240 // sentences))
        # Its lower layers never learnt where a value ends, least of all between single characters.
        defaults["frozen_layers"] = 0 if large or has_slots else 6
        if sentences < 200:
            defaults |= {"spoken_rate": 0.8, "batch_size": 16}
    return defaults if config.freeze_embeddings else defaults | {"frozen_layers": 0}
