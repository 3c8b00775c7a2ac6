"""Model + verdicts -> a changed model: editing it, writing it and checking the result. Needs LiteRT."""
