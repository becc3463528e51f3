"""One module for each lesson. Its ``EXERCISES`` list declares how the answers are judged."""
