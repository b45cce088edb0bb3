"""The methods of Sutton and Matheus (1991), and the baselines that they are compared with."""
