from edge_calibration.text_table import text_table


def test_labels_stay_text_and_wide_letters_stay_aligned():
    assert text_table(["label", "n"], [["007", "1.50"], ["左へ左へ", "1e3"]]).splitlines() == [
        "label        n",
        "007       1.50",
        "左へ左へ   1e3",
    ]
