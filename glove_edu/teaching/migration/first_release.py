"""The fingerprints of the notebooks of version 0.1.0, which did not record them in metadata."""

FIRST_RELEASE_FINGERPRINTS = {
    "00_start_here": "cea52a71d7f0c5f3",
    "01_counting_and_svd": "01da30c249516c5c",
    "02_ice_and_steam": "a1602221f2e3176d",
    "03_why_exp": "bc6b9f736a65cc90",
    "04_weighted_loss": "cb858f4998b151cd",
    "05_training": "0a0459fa9630645c",
    "06_exploring_and_judging": "0c5e70554dc2e146",
    "07_word2vec": "956f8ae85a5ee0b9",
    "08_fasttext": "903ba7606c686ae1",
    "09_which_is_best": "f7bc0a6862ca4f97",
    "10_your_own_text": "e5f222e17fe3a01f",
}
