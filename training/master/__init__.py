"""Makes the networks of `master`: python -m training.master.train"""
