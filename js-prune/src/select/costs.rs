//! What each link in a chain of names costs. The less likely a reader is to bring a link about, the
//! more it costs, and a function stays if the cheapest chain to it is within the [`Margin`].
//!
//! The figures were fitted to what independent readers ran beyond the explorer, on the corpus and
//! on the mirrors that are set aside for tuning. `js-prune/MARGIN.md` has the method. Block coverage
//! was fitted in the same way, in place of [`Place`]: it saved about one point more at the same
//! safety, and made each take of coverage slower.

use crate::parse::outline::{Place, Role, Usage};

/// The cost of a link that is not followed.
const NEVER: u32 = 1 << 24;

/// The costs of the links that start in one kind of code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Links {
    /// To a name, by its [`Usage`].
    pub call: u32,
    pub mention: u32,
    pub text: u32,
    /// To a function that the code creates, by its [`Role`].
    pub variable: u32,
    pub member: u32,
    pub handler: u32,
    pub module: u32,
    pub value: u32,
}

impl Links {
    const fn all(cost: u32) -> Self {
        Self {
            call: cost,
            mention: cost,
            text: cost,
            variable: cost,
            member: cost,
            handler: cost,
            module: cost,
            value: cost,
        }
    }

    pub fn of_usage(&self, usage: Usage) -> u32 {
        match usage {
            Usage::Call => self.call,
            Usage::Mention => self.mention,
            Usage::Text => self.text,
        }
    }

    pub fn of_role(&self, role: Role) -> u32 {
        match role {
            Role::Variable => self.variable,
            Role::Member | Role::Accessor => self.member,
            Role::Handler | Role::Timer => self.handler,
            Role::Module => self.module,
            Role::Value => self.value,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Costs {
    /// From a function that ran, under no condition. What it names there has had its chance.
    pub ran: Links,
    /// From a branch of such a function.
    pub ran_branch: Links,
    /// From a function of the margin.
    pub idle: Links,
    /// Further costs of a branch in the margin, and of an error path anywhere.
    pub idle_branch: u32,
    pub failure: u32,
    /// For a global or a property, and for each doubling of the number of values that it is given.
    pub shared: u32,
    pub shared_doubling: u32,
    /// For each such doubling of a variable's or an export's values.
    pub local_doubling: u32,
    /// For a property that has held a function which ran. Most likely it means that one.
    pub held: u32,
    /// From a name to another whose value it is given.
    pub alias: u32,
    /// Into a function that ran, whose other branches a new caller may take.
    pub reentry: u32,
    /// Into any other, for each doubling of its length beyond 128 bytes.
    pub length_doubling: u32,
    /// Whether a global or a property that is given only one function leads to it at no cost, as a
    /// variable does.
    pub is_sole_function_free: bool,
}

impl Costs {
    const FREE: Self = Self {
        ran: Links::all(0),
        ran_branch: Links::all(0),
        idle: Links::all(0),
        idle_branch: 0,
        failure: 0,
        shared: 0,
        shared_doubling: 0,
        local_doubling: 0,
        held: 0,
        alias: 0,
        reentry: 0,
        length_doubling: 0,
        is_sole_function_free: true,
    };

    const FITTED: Self = Self {
        ran: Links {
            call: 2,
            mention: 10,
            text: 20,
            variable: 30,
            member: 24,
            handler: 0,
            module: 40,
            // Within the reach of a load, so that a short callback stays once it has been handed over.
            value: 8,
        },
        ran_branch: Links {
            call: 2,
            mention: 4,
            text: 8,
            variable: 24,
            member: 16,
            handler: 0,
            module: 30,
            value: 8,
        },
        idle: Links {
            call: 0,
            mention: 8,
            text: 10,
            variable: 0,
            member: 6,
            handler: 0,
            module: 20,
            value: 0,
        },
        idle_branch: 1,
        failure: 6,
        shared: 2,
        shared_doubling: 4,
        local_doubling: 10,
        held: 4,
        alias: 4,
        reentry: 4,
        length_doubling: 4,
        is_sole_function_free: false,
    };

    /// The links at `place` in a function, and what that place adds to each.
    pub fn at(&self, has_run: bool, place: Place) -> (&Links, u32) {
        match (has_run, place) {
            (true, Place::Body) => (&self.ran, 0),
            (true, Place::Branch) => (&self.ran_branch, 0),
            (true, Place::Failure) => (&self.ran_branch, self.failure),
            (false, Place::Body) => (&self.idle, 0),
            (false, Place::Branch) => (&self.idle, self.idle_branch),
            (false, Place::Failure) => (&self.idle, self.failure),
        }
    }
}

/// How much code stays beyond that which ran. Its reach is the most that a chain of names may cost,
/// and depends on where the chain starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Margin {
    pub(crate) costs: Costs,
    /// In code that ran only while the page loaded.
    pub(crate) from_load: u32,
    /// In code that first ran later, and in a function that code which ran gives to a timer, such
    /// as the time limit of a request.
    pub(crate) from_input: u32,
    /// In a handler that no real input reached.
    pub(crate) from_handlers: u32,
    /// Whether untried handlers and the runtimes of frameworks also keep [all that they can
    /// reach](Self::EXACT).
    pub(crate) keeps_reachable: bool,
}

impl Margin {
    /// Keeps only what ran, was read or was registered.
    pub const NONE: Self = Self {
        costs: Costs {
            ran: Links::all(NEVER),
            ran_branch: Links::all(NEVER),
            idle: Links {
                call: NEVER,
                mention: NEVER,
                text: NEVER,
                ..Links::all(0)
            },
            ..Costs::FREE
        },
        from_load: 0,
        from_input: 0,
        from_handlers: 1,
        keeps_reachable: false,
    };

    /// Follows each name whose meaning is certain, however far: variables, exports, and properties that
    /// hold one function. A property that many objects have, such as `get`, leads to most of any library.
    pub(crate) const EXACT: Self = {
        let idle = Links {
            text: NEVER,
            module: NEVER,
            ..Links::all(0)
        };
        let ran = Links {
            variable: NEVER,
            member: NEVER,
            ..idle
        };
        Self {
            costs: Costs {
                ran,
                ran_branch: ran,
                idle,
                shared_doubling: NEVER,
                ..Costs::FREE
            },
            from_load: 0,
            from_input: 0,
            from_handlers: 1,
            keeps_reachable: false,
        }
    };

    /// Keeps what a reader is likely to need. A call in a branch that was not taken costs 2, a
    /// property that many objects have about 15, and a function of 1 kB 12.
    pub const fn likely(from_load: u32, from_input: u32) -> Self {
        Self {
            costs: Costs::FITTED,
            from_load,
            from_input,
            from_handlers: from_input + 2,
            keeps_reachable: true,
        }
    }
}
