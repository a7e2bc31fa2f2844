// Who was who, worked out from a finished game's deal and moves.

/** By seat, `{identity, cards}` after so many actions. A player who is out keeps their last. */
export function unmask({ hands, moves }, actions) {
  const known = new Map(
    hands.map(({ game_board: board }, index) => [
      index + 1,
      { identity: board.players[index].spy_identity, cards: [] },
    ]),
  );
  let played = 0;
  for (const move of moves) {
    if (move.type === "action" && ++played > actions) break;
    for (const event of move.events) learn(known, event);
  }
  for (const { cards } of known.values()) cards.sort();
  return known;
}

function learn(known, event) {
  const player = known.get(event.player_id);
  switch (event.type) {
    case "new_spy_identity_chosen":
      player.identity = event.nationality;
      break;
    case "move_card_drawn":
      player.cards.push(event.card);
      break;
    case "move_card_used":
      player.cards.splice(player.cards.indexOf(event.card), 1);
      break;
    case "eliminated_player": {
      const left = known.get(event.eliminated_player_id).cards.splice(0);
      known.get(event.eliminating_player_id)?.cards.push(...left);
    }
  }
}
