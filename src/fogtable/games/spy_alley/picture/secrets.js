// Who was who, worked out from a finished game's deal and moves.

import { capital } from "./art.js";

/**
 * By seat, `{dealt, identity, cards, former}` after so many actions. A player who is out keeps
 * their last identity and cards, since a forfeit has the count of the action before it. `former`
 * is the identity held before their latest choice, if they have had one.
 */
export function unmask({ hands, moves }, actions) {
  const known = new Map(
    hands.map(({ game_board: board }, index) => {
      const dealt = board.players[index].spy_identity;
      return [index + 1, { dealt, identity: dealt, cards: [] }];
    }),
  );
  let played = 0;
  for (const move of moves) {
    if (move.type === "action" && ++played > actions) break;
    for (const event of move.events) learn(known, event);
  }
  for (const { cards } of known.values()) cards.sort();
  return known;
}

/** What a move meant, which nobody could be told while the game ran. */
export function aside({ game, events, secrets, review }) {
  if (!secrets) return null;
  const find = (wanted) => events.find(({ type }) => type === wanted);
  const [exit, choice] = [find("eliminated_player"), find("new_spy_identity_chosen")];
  const spy = (seat) => unmask(secrets, game.last_action_id).get(seat);
  if (exit) {
    // An account begins with what the story has just told, and goes on to say why.
    return review?.summary.seats[exit.eliminated_player_id - 1].account.slice(1, 3).join(" ");
  }
  if (choice) {
    const { identity, former } = spy(choice.player_id);
    const deed = identity === former ? "kept their identity" : `gave up being ${capital(former)}`;
    return `Seat ${choice.player_id} ${deed}, and is the ${capital(identity)} spy.`;
  }
  const target = find("accusation_made")?.target_player_id;
  return target && `Seat ${target} was really the ${capital(spy(target).identity)} spy.`;
}

/** The accusations that put a seat out. */
export function losses(review, { moves }) {
  const actions = moves.filter(({ type }) => type === "action");
  return actions.flatMap(({ seat: mover, events }, index) =>
    events
      .filter(({ type }) => type === "eliminated_player")
      .map(({ eliminated_player_id: seat }) => ({
        seat,
        move: index + 1,
        isFault: seat === mover,
      })),
  );
}

function learn(known, event) {
  const player = known.get(event.player_id);
  switch (event.type) {
    case "new_spy_identity_chosen":
      player.former = player.identity;
      player.identity = event.nationality;
      break;
    case "move_card_drawn":
      player.cards.push(event.card);
      break;
    case "move_card_used":
      player.cards.splice(player.cards.indexOf(event.card), 1);
      break;
    case "eliminated_player": {
      const { cards } = known.get(event.eliminated_player_id);
      known.get(event.eliminating_player_id)?.cards.push(...cards);
    }
  }
}
