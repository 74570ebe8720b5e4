"""The defaults that follow from how much data there is."""

from meant.config import BILSTM, ENGLISH_ENCODER, Config


def defaults_for(sentences: int, config: Config) -> dict[str, float]:
    """Little data needs more passes and more new sentences. Much data can take more mishearing."""

    def epochs(for_600: int, power: float, fewest: int, most: int) -> int:
        return int(max(fewest, min(most, round(for_600 * (600 / sentences) ** power))))

    large, adapted = sentences >= 5000, config.adapter and config.encoder == ENGLISH_ENCODER
    # The papers' presets have little augmentation, and overfit sooner.
    if config.encoder == BILSTM:
        passes = epochs(30, 0.47, 20, 150) if config.preset == "jpis" else epochs(100, 0.47, 2, 150)
    else:
        passes = epochs(20, 0.85 if config.preset == "c2a" else 0.47, 2, 40)
    return {
        "epochs": passes,
        "student_epochs": epochs(80, 0.6, 3, 150),
        "second_epochs": epochs(5, 0.47, 2, 10),
        "spoken_rate": 0.2 if large else 0.3 if adapted else 0.4,
        "batch_size": 64 if large else 32,
        "mishear": 0.18 if large else 0.12,
        "swap_values": 0.15 if large else 0.4,
    }
