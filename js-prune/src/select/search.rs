//! Follows chains of names from the code that ran, for as long as the [`Margin`]'s reach lasts.
//! This is Dijkstra's search, over functions and the meanings of names.

use std::collections::{BinaryHeap, HashMap};

use crate::parse::outline::{NameId, Place, Role, Usage};
use crate::select::costs::Margin;
use crate::select::graph::{FunctionId, Graph, MeaningId};
use crate::select::reasons::Ground;
use crate::select::usage::{Activity, Script, classes_in_use, within};

/// The length up to which a function costs nothing to keep.
const SMALL_FUNCTION: usize = 128;

/// A function, or with no `index` the code of a script that is outside all functions.
#[derive(Clone, Copy)]
pub(crate) struct Code {
    pub script: usize,
    pub index: Option<usize>,
}

/// The best chain to something, by its last link.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    /// What is left of the reach.
    pub left: u32,
    pub ground: Ground,
    pub from: Option<Code>,
    /// The name that `from` uses, unless it creates the function.
    pub through: Option<NameId>,
}

impl Arrival {
    fn start(left: u32) -> Self {
        Self {
            left,
            ground: Ground::Handler,
            from: None,
            through: None,
        }
    }

    fn after(self, cost: u32) -> Self {
        Self {
            left: self.left.saturating_sub(cost),
            ..self
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    Function(FunctionId),
    Meaning(MeaningId),
}

#[derive(Clone, Default)]
struct FunctionState {
    best: Option<Arrival>,
    /// A function inside one that never ran does not exist yet, whatever its name. This is the
    /// chain that has named it meanwhile.
    waiting: Option<Arrival>,
    is_expanded: bool,
    inner: Vec<usize>,
    /// Without its inner functions.
    len: usize,
}

struct Search<'a> {
    scripts: &'a [Script<'a>],
    activities: &'a [Vec<Activity>],
    margin: &'a Margin,
    graph: &'a Graph,
    functions: Vec<Vec<FunctionState>>,
    meanings: Vec<Option<Arrival>>,
    accessors: &'a HashMap<MeaningId, Vec<FunctionId>>,
    queue: BinaryHeap<(u32, Node)>,
}

fn initial_states(script: &Script) -> Vec<FunctionState> {
    let functions = &script.outline.functions;
    let mut states = vec![FunctionState::default(); functions.len()];
    for (index, function) in functions.iter().enumerate() {
        let len = function.whole.range().len();
        states[index].len = len;
        if let Some(parent) = function.parent {
            states[parent].inner.push(index);
            states[parent].len = states[parent].len.saturating_sub(len);
        }
    }
    states
}

/// The getters and setters that have not run, though their object exists or their class is in use.
fn idle_accessors(
    scripts: &[Script],
    activities: &[Vec<Activity>],
    graph: &Graph,
) -> HashMap<MeaningId, Vec<FunctionId>> {
    let mut found = HashMap::<_, Vec<_>>::new();
    for (script, (Script { outline, .. }, activities)) in scripts.iter().zip(activities).enumerate()
    {
        let in_use = classes_in_use(outline, activities);
        for (index, function) in outline.functions.iter().enumerate() {
            if function.role == Role::Accessor
                && !activities[index].has_run()
                && function
                    .parent
                    .is_none_or(|parent| activities[parent].has_run())
                && function.class.is_none_or(|class| in_use.contains(&class))
            {
                for name in &function.known_as {
                    let meaning = graph.meaning_of(script, *name);
                    found
                        .entry(meaning)
                        .or_default()
                        .push(FunctionId { script, index });
                }
            }
        }
    }
    found
}

/// For each function of each script, the best chain that reaches it. Those for which `is_root` holds,
/// by their script and their index, start chains as untried handlers do.
pub(crate) fn search(
    scripts: &[Script],
    activities: &[Vec<Activity>],
    margin: &Margin,
    is_root: &dyn Fn(usize, usize) -> bool,
) -> Vec<Vec<Option<Arrival>>> {
    let graph = Graph::new(scripts);
    let mut search = Search {
        scripts,
        activities,
        margin,
        graph: &graph,
        functions: scripts.iter().map(initial_states).collect(),
        meanings: vec![None; graph.meanings.len()],
        accessors: &idle_accessors(scripts, activities, &graph),
        queue: BinaryHeap::new(),
    };
    (0..scripts.len()).for_each(|script| search.start_in(script, is_root));
    while let Some((left, node)) = search.queue.pop() {
        let Some(arrival) = search.best(node).filter(|best| best.left == left) else {
            continue;
        };
        match node {
            Node::Function(FunctionId { script, index }) => {
                search.functions[script][index].is_expanded = true;
                search.expand(
                    Code {
                        script,
                        index: Some(index),
                    },
                    arrival,
                );
            }
            Node::Meaning(meaning) => search.follow(meaning, arrival),
        }
    }
    let best = |states: Vec<FunctionState>| states.into_iter().map(|state| state.best).collect();
    search.functions.into_iter().map(best).collect()
}

impl Search<'_> {
    fn best(&mut self, node: Node) -> &mut Option<Arrival> {
        match node {
            Node::Function(id) => &mut self.functions[id.script][id.index].best,
            Node::Meaning(id) => &mut self.meanings[id],
        }
    }

    fn offer(&mut self, node: Node, arrival: Arrival) {
        let best = self.best(node);
        if arrival.left > best.map_or(0, |best| best.left) {
            *best = Some(arrival);
            self.queue.push((arrival.left, node));
        }
    }

    fn has_run(&self, script: usize, index: Option<usize>) -> bool {
        index.is_none_or(|index| self.activities[script][index].has_run())
    }

    fn start_in(&mut self, script: usize, is_root: &dyn Fn(usize, usize) -> bool) {
        let Script {
            outline, coverage, ..
        } = self.scripts[script];
        let (margin, activities) = (self.margin, &self.activities[script]);
        let node = |index| Node::Function(FunctionId { script, index });
        for (index, function) in outline.functions.iter().enumerate() {
            let is_timer = function.role == Role::Timer && self.has_run(script, function.parent);
            let left = match activities[index] {
                _ if is_root(script, index) => margin.from_handlers.max(1),
                Activity::Load => margin.from_load,
                Activity::Input | Activity::Forced => margin.from_input,
                Activity::Idle if is_timer => margin.from_input,
                Activity::Idle => 0,
            };
            self.offer(node(index), Arrival::start(left));
        }
        let handlers = coverage.registered.iter();
        for index in handlers.filter_map(|span| within(outline, *span).next()) {
            if matches!(activities[index], Activity::Idle | Activity::Forced) {
                self.offer(node(index), Arrival::start(margin.from_handlers));
            }
        }
        self.expand(
            Code {
                script,
                index: None,
            },
            Arrival::start(margin.from_load),
        );
    }

    /// Follows the links out of `code`: to the names that it uses, and to the functions that it
    /// creates.
    fn expand(&mut self, code: Code, arrival: Arrival) {
        let Code { script, index } = code;
        let outline = self.scripts[script].outline;
        let has_run = self.has_run(script, index);
        let costs = &self.margin.costs;
        let link = |ground, through| Arrival {
            ground: if has_run { ground } else { arrival.ground },
            from: Some(code),
            through,
            ..arrival
        };
        for site in index.map_or(&outline.top_level, |index| &outline.functions[index].sites) {
            let (links, of_place) = costs.at(has_run, site.place);
            let is_branch = site.place != Place::Body || site.usage == Usage::Call;
            let ground = if is_branch {
                Ground::Branch
            } else {
                Ground::Callback
            };
            let next = link(ground, Some(site.name)).after(of_place + links.of_usage(site.usage));
            let meaning = self.graph.meaning_of(script, site.name);
            self.offer(Node::Meaning(meaning), next);
            if site.usage == Usage::Text {
                continue;
            }
            if !has_run {
                self.follow_in_class(code, meaning, next);
            }
            // To use a property is to call its accessor, however many plain values have that name.
            let call = link(ground, Some(site.name)).after(of_place + links.call);
            for &accessor in self.accessors.get(&meaning).into_iter().flatten() {
                self.enter(accessor, call);
            }
        }
        let inner = match index {
            Some(index) => self.functions[script][index].inner.clone(),
            None => outline.outermost().collect(),
        };
        for index in inner {
            if self.has_run(script, Some(index)) {
                continue;
            }
            let id = FunctionId { script, index };
            let function = &outline.functions[index];
            let (links, of_place) = costs.at(has_run, function.place);
            let waits = matches!(function.role, Role::Handler | Role::Timer);
            let ground = if waits {
                Ground::Handler
            } else {
                Ground::Callback
            };
            self.enter(
                id,
                link(ground, None).after(of_place + links.of_role(function.role)),
            );
            if let Some(named) = self.functions[script][index].waiting {
                let left = arrival.left.min(named.left);
                self.enter(id, Arrival { left, ..named });
            }
        }
    }

    /// Follows a name to its values.
    fn follow(&mut self, id: MeaningId, arrival: Arrival) {
        let costs = &self.margin.costs;
        let meaning = &self.graph.meanings[id];
        let doublings = (meaning.functions.len() + meaning.aliases.len())
            .max(1)
            .ilog2();
        let cost = match meaning.is_shared {
            true if self.has_held_code_that_ran(id) => {
                costs.shared + costs.shared_doubling * doublings + costs.held
            }
            true => costs.shared + costs.shared_doubling * doublings,
            false => costs.local_doubling * doublings,
        };
        for &alias in &meaning.aliases {
            self.offer(Node::Meaning(alias), arrival.after(cost + costs.alias));
        }
        // `f = debounce(g)` gives `f` two values, the callee and `g`, but leaves no doubt about `g`.
        let is_free =
            meaning.functions.len() == 1 && (!meaning.is_shared || costs.is_sole_function_free);
        let arrival = arrival.after(if is_free { 0 } else { cost });
        for &function in &meaning.functions {
            let FunctionId { script, index } = function;
            let parent = self.scripts[script].outline.functions[index].parent;
            let states = &self.functions[script];
            if self.has_run(script, parent) || parent.is_some_and(|at| states[at].is_expanded) {
                self.enter(function, arrival);
            } else if arrival.left > 0 {
                self.functions[script][index].waiting.get_or_insert(arrival);
            }
        }
    }

    /// In a method, a name most likely means the member of its own class, however many others have it.
    fn follow_in_class(&mut self, code: Code, id: MeaningId, arrival: Arrival) {
        let functions = &self.scripts[code.script].outline.functions;
        let Some(class) = code.index.and_then(|index| functions[index].class) else {
            return;
        };
        for &value in &self.graph.meanings[id].functions {
            if value.script == code.script && functions[value.index].class == Some(class) {
                self.enter(value, arrival);
            }
        }
    }

    fn has_held_code_that_ran(&self, id: MeaningId) -> bool {
        let meanings = &self.graph.meanings;
        let near = meanings[id].aliases.iter().copied().chain([id]);
        let mut functions = near.flat_map(|id| &meanings[id].functions);
        functions.any(|function| self.has_run(function.script, Some(function.index)))
    }

    fn enter(&mut self, id: FunctionId, arrival: Arrival) {
        let costs = &self.margin.costs;
        let cost = if self.has_run(id.script, Some(id.index)) {
            // A module runs only once, however often it is asked for.
            match self.scripts[id.script].outline.functions[id.index].role {
                Role::Module => return,
                _ => costs.reentry,
            }
        } else {
            let len = self.functions[id.script][id.index].len;
            costs.length_doubling * (len / SMALL_FUNCTION).max(1).ilog2()
        };
        self.offer(Node::Function(id), arrival.after(cost));
    }
}
