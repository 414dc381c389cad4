// The frames that the server sends, and the names of the page's controls.

/**
 * @typedef {object} Side
 * @property {string} shown
 * @property {string} hand
 * @property {string} secret
 * @property {string} traded
 * @property {number[]} actions
 * @property {number} geishas
 * @property {number} charm
 *
 * @typedef {object} Table
 * @property {number} round
 * @property {(number | null)[]} favor
 * @property {(number | null)[]} [before] The tokens before a scoring.
 * @property {number | null} [winner] Of the match, if a scoring has ended it.
 * @property {Record<string, number | null>} decided Who must hold these geishas at the scoring.
 * @property {number | null} mover
 * @property {number} deck
 * @property {string | null} offer
 * @property {string | null} drawn
 * @property {string} unseen
 * @property {Side[]} sides
 *
 * @typedef {object} State
 * @property {"state"} type
 * @property {number} match
 * @property {number} ply
 * @property {string} status
 * @property {{seat: number | null, rules: string}} view
 * @property {string[]} moves
 * @property {string} language
 * @property {string[]} players
 * @property {string[]} colours
 * @property {number | null} near
 * @property {string} rules
 * @property {number} now
 * @property {number | null} deadline
 * @property {number | null} seconds_a_move
 * @property {number | null} computer Its seat, which has no clock.
 * @property {boolean} ticking
 * @property {Table} table
 * @property {string[]} told
 * @property {{table: Table, words: string, last_move: string} | null} scoring
 * @property {boolean} hints
 * @property {[number, string][]} more_time
 * @property {number} watching
 * @property {(number | null)[]} ratings
 * @property {number | null} winner
 * @property {string} [headline]
 * @property {string | null} [new_rating]
 * @property {string} [result]
 * @property {string} [watch_link] A spectator's link for the viewer's own place.
 * @property {string | null} [rematch]
 * @property {{match: number, mine: boolean} | null} [offer] A rematch that awaits an answer.
 * @property {string} [key] The seat's key for coming back with.
 * @property {string | null} [rematch_key]
 * @property {string | null} [next_key] The next match of an event, or for a spectator the rematch.
 * @property {number[]} [waiting]
 *
 * @typedef {object} Step One position of a finished match, or of a line that leaves it.
 * @property {number} ply
 * @property {Table} table With every card face up.
 * @property {Table[]} seen As each seat saw it.
 * @property {string[]} seen_words
 * @property {string[]} moves
 * @property {string | null} last The move that led here.
 * @property {string} words
 *
 * @typedef {object} Verdict On one move. `better` is set if it was a mistake.
 * @property {number} seat
 * @property {string} played
 * @property {string | null} offer What that move answered.
 * @property {number} chance
 * @property {string | null} better
 * @property {number} best_chance
 * @property {string} words
 * @property {Record<string, number[]>} bars
 *
 * @typedef {object} Advice
 * @property {"study"} type
 * @property {number} ply
 * @property {string[]} line
 * @property {{move: string, chance: number}[]} ranking
 * @property {Verdict | null} verdict On the line's last move, or else on the match's next one.
 * @property {string | null} trouble Why the coach says nothing.
 *
 * @typedef {{type: "chart", chances: number[], mistakes: number[]}} Chart Both are by ply.
 * @typedef {State | Advice | Chart
 *   | {type: "review", words: string}
 *   | {type: "position", ply: number, line: string[], step: Step}
 *   | {type: "refused", reason: string}
 *   | {type: "watching", count: number}
 *   | {type: "hint", ply: number, move: string, words: string}
 *   | {type: "replay", steps: Step[]}
 *   | {type: "resign?", as_loss: boolean, words: string}
 *   | {type: "pong", now: number}} Frame
 * @typedef {{type: "move", match: number, ply: number, move: string}} Move
 *
 * @typedef {"card" | "confirm" | "hint" | "goOn" | "more" | "done" | "giveTime" | "sound"
 *   | "scoring" | "resign" | "keepPlaying" | "reallyResign" | "revoke" | "rematch" | "accept"
 *   | "decline" | "withdraw" | "nextMatch" | "again" | "study" | "first" | "back" | "next" | "last"
 *   | "earlierMistake" | "laterMistake" | "chart" | "step" | "option" | "eyes" | "toMatch"
 *   | "playOut" | "copyLink" | "leave"} ControlName
 */
export {};
