"""The processes that run learners' code: starting them, confining them and watching them."""
