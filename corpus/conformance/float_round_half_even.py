# round takes a tie to the even side, and gives an int only without digits.
# language: Built-in Functions, round
print(round(0.5), round(1.5), round(-2.5), round(2.5, 0), round(0.125, 2), round(2.675, 2))
print(round(25.0, -1), round(25.5, -1), round(-0.4, 0), round(1.5, None))
