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
 * @property {{table: Table, words: string} | null} scoring
 * @property {boolean} hints
 * @property {[number, string][]} more_time
 * @property {number} watching
 * @property {string} [result]
 * @property {string | null} [rematch]
 * @property {{match: number, mine: boolean} | null} [offer] A rematch that awaits an answer.
 * @property {string} [key] The seat's key for coming back with.
 * @property {string | null} [rematch_key]
 * @property {string | null} [next_key] The next match of an event, or for a spectator the rematch.
 * @property {number[]} [waiting]
 *
 * @typedef {{ply: number, table: Table, words: string}} Step
 * @typedef {{ply: number, title: string, words: string}} Mistake
 * @typedef {{type: "review", words: string, mistakes: Mistake[]}} Review
 * @typedef {State | Review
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
 *   | "decline" | "withdraw" | "replay" | "back" | "next" | "review" | "see" | "nextMatch"
 *   | "again"} ControlName
 */
export {};
