# Rounding an int to negative digits gives an int, and a tie goes to the even multiple.
# language: Built-in Functions, round
print(round(25, -1), round(35, -1), round(-25, -1), round(10**20 + 5 * 10**9, -10), round(7, 2))
