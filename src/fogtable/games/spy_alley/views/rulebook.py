"""The rules on one page, for a model."""

RULES = """\
Spy Alley, for 2 to 6 players. Each is secretly a different spy: french, german, spanish, italian,
american or russian. You win by landing on YOUR OWN embassy, by exact count, while you hold your
nationality's password, disguise, codebook and key (a wild card stands in for any one of them), or
by being the last spy left. Everyone sees what you buy, so buy other nationalities' items as cover.

Your turn is ONE of these. A player's id is their seat.
- {"player_action": "roll_die"} moves you 1 to 6 spaces.
- {"player_action": "use_move_card", "card_to_use": 3} moves you that far, and spends the card.
- {"player_action": "make_accusation", "target_player_id": 2, "nationality": "german"}. If you are
  right, they are out. If you are wrong, YOU are out.
Every action also needs "last_action_id", the game's current value.

The board is a ring, 0 to 23, and the alley, 24 to 32, which leaves it at 14 and rejoins it at 22.
A move that crosses 14 lets you pick a side: {"player_action": "move", "space_id": 24}. A move that
starts on 14 goes into the alley. Passing 0 or landing on it pays $15. On landing:
- 1 russian, 4 american, 9 italian, 11 spanish, 17 german, 21 french: buy that password for $1.
- 3 disguises ($5), 18 codebooks ($15), 10 keys ($30): buy as many as you can pay for.
- 13, 23 black market: buy any one item at those prices. At any shop, send {"player_action": "pass"}
  or {"player_action": "buy_equipment", "equipment_to_buy": ["german key"]}.
- 2, 5, 12, 19, 22: draw a move card. 7, 20: draw a free gift, an item or a wild card.
- 6: take another turn. 8: get $10. 24: get $20. 16: go back to 14.
- 15: pay $5. With less than $5 you go to 24 instead.
- 25 spy eliminator: one FREE guess (make_accusation) at each opponent in the alley, or pass.
- 28: take one thing from an opponent, and pay them: password or disguise $5, codebook $10, key $25,
  wild card $50. {"player_action": "confiscate_materials", "target_player_id": 2,
  "equipment_to_confiscate": "german key"} or pass.
- Embassies: 26 french, 27 german, 29 spanish, 30 italian, 31 american, 32 russian.
You hold at most one of each item, and start with $10 for each player in the game.

When an accusation puts a player out, the other one takes their money, cards and items, sees their
identity, and secretly keeps one of the two:
{"player_action": "choose_new_spy_identity", "nationality": "german"}

Identities and the values of move cards are secret. Money, items and all moves are public.

Grading. Afterwards two things count as blunders: an accusation that your own knowledge ruled out,
and a winning move that you had in hand and did not play.
"""
