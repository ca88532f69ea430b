from bench import hardware


def test_a_peak_of_the_harness_is_not_taken_for_a_contenders():
    before = hardware.launch(["true"]).peak_bytes
    ballast = bytearray(b"x") * 200_000_000
    del ballast
    assert hardware.launch(["true"]).peak_bytes < before + 100_000_000
