"""The search for laws: shapes grow where the residual pulls, and their constants settle."""
