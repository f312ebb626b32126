//! The ways through each function, with the sites on them and what they do to variables.
//!
//! The compiler tells of a move only once, and a probe of a reference would lengthen its loan. So
//! this graph says how far a move reaches, and where a variable is not needed any more. A fault in
//! it costs a value or a build, as the compiler has the last word on every probe.

use crate::diagnose::recording::map::{
    BindingKind, CodeMap, FileId, Manner, Need, Receiver, SiteId, Standing, VariableAtSite,
    VariableId,
};
use std::collections::BTreeSet;
use std::ops::Range;

pub type NodeId = usize;

#[derive(Default)]
pub struct FlowGraph {
    pub nodes: Vec<FlowNode>,
    /// The node of each site.
    pub site_nodes: Vec<NodeId>,
}

pub struct FlowNode {
    pub event: FlowEvent,
    pub file: FileId,
    pub byte: usize,
    next: Vec<NodeId>,
    previous: Vec<NodeId>,
}

pub enum FlowEvent {
    Site(SiteId),
    Use(VariableUse),
    /// The variable gets a whole new value.
    Set(VariableId),
    /// A `let` without a value.
    Declare(VariableId),
    /// The start of a loop, to which its turns come back.
    LoopHead,
}

#[derive(Clone)]
pub struct VariableUse {
    pub variable: VariableId,
    pub manner: Manner,
    /// Whether it is named for more than one of its fields.
    pub is_whole: bool,
    /// Whoever gets the expressions around it, the outermost first.
    pub receivers: Vec<Receiver>,
}

#[derive(Clone, Copy)]
pub enum Direction {
    Forward,
    Backward,
}

impl FlowGraph {
    pub fn add(&mut self, event: FlowEvent, file: FileId, byte: usize) -> NodeId {
        if let FlowEvent::Site(_) = event {
            self.site_nodes.push(self.nodes.len());
        }
        self.nodes.push(FlowNode {
            event,
            file,
            byte,
            next: Vec::new(),
            previous: Vec::new(),
        });
        self.nodes.len() - 1
    }

    pub fn link(&mut self, from: &BTreeSet<NodeId>, to: NodeId) {
        for &earlier in from {
            self.nodes[earlier].next.push(to);
            self.nodes[to].previous.push(earlier);
        }
    }

    /// The sites that are reached from these nodes. A way ends at the first node that `ends` it.
    pub fn sites_from(
        &self,
        starts: &[NodeId],
        direction: Direction,
        ends: impl Fn(NodeId) -> bool,
    ) -> BTreeSet<SiteId> {
        let mut seen = BTreeSet::new();
        let mut waiting = starts.to_vec();
        while let Some(at) = waiting.pop() {
            let neighbours = match direction {
                Direction::Forward => &self.nodes[at].next,
                Direction::Backward => &self.nodes[at].previous,
            };
            waiting.extend((neighbours.iter()).filter(|&&node| seen.insert(node) && !ends(node)));
        }
        seen.iter().filter_map(|&node| self.site(node)).collect()
    }

    /// The first site on each way from these nodes.
    pub fn nearest_sites(&self, starts: &[NodeId], direction: Direction) -> BTreeSet<SiteId> {
        self.sites_from(starts, direction, |node| self.site(node).is_some())
    }

    pub fn site(&self, node: NodeId) -> Option<SiteId> {
        match self.nodes[node].event {
            FlowEvent::Site(site) => Some(site),
            _ => None,
        }
    }

    pub fn use_at(&self, node: NodeId) -> Option<&VariableUse> {
        match &self.nodes[node].event {
            FlowEvent::Use(used) => Some(used),
            _ => None,
        }
    }

    /// Whether the variable's earlier value is of no matter after this node.
    pub fn renews(&self, node: NodeId, variable: VariableId) -> bool {
        matches!(self.nodes[node].event, FlowEvent::Set(own) | FlowEvent::Declare(own) if own == variable)
    }

    /// The node that the compiler means when it points at these bytes about a variable. It may point
    /// at a pattern that takes a part, at the variable, or at a method that follows it.
    pub fn meant_by(
        &self,
        file: FileId,
        bytes: &Range<usize>,
        variable: VariableId,
    ) -> Option<NodeId> {
        let is_meant = |&node: &NodeId| {
            let own = &self.nodes[node];
            own.file == file
                && match &own.event {
                    FlowEvent::Set(_) => own.byte == bytes.start,
                    FlowEvent::Use(used) => used.variable == variable && own.byte < bytes.end,
                    _ => false,
                }
        };
        let meant = (0..self.nodes.len()).filter(is_meant);
        meant.max_by_key(|&node| self.nodes[node].byte)
    }

    /// Fills in what follows from the graph alone: each variable's need, its next use, and where it
    /// is unset.
    pub fn describe_sites(&self, map: &mut CodeMap) {
        let mut nodes_by_variable = vec![Vec::new(); map.variables.len()];
        for (node, FlowNode { event, .. }) in self.nodes.iter().enumerate() {
            match *event {
                FlowEvent::Use(VariableUse { variable, .. })
                | FlowEvent::Set(variable)
                | FlowEvent::Declare(variable) => nodes_by_variable[variable].push(node),
                FlowEvent::Site(_) | FlowEvent::LoopHead => {}
            }
        }
        for (variable, nodes) in nodes_by_variable.iter().enumerate() {
            self.describe_variable(map, variable, nodes);
        }
        // These hold no loan that is made in the function, so a probe of theirs lengthens none.
        for site in &mut map.sites {
            for own in &mut site.scope {
                let declared = &map.variables[own.id];
                if declared.binding == BindingKind::Parameter || declared.function != site.function
                {
                    own.need = Need::Later;
                }
            }
        }
    }

    fn describe_variable(&self, map: &mut CodeMap, variable: VariableId, nodes: &[NodeId]) {
        let mut change = |sites: BTreeSet<SiteId>, change: &dyn Fn(&mut VariableAtSite)| {
            for site in sites {
                map.sites[site].variable_mut(variable).map(change);
            }
        };
        let renews = |node| self.renews(node, variable);
        let just_used = self.nearest_sites(nodes, Direction::Forward);
        let asked = Vec::from_iter(just_used.iter().map(|&site| self.site_nodes[site]));
        // A probe there keeps the variable in use on every way that leads to it.
        let on_the_way = self.sites_from(&asked, Direction::Backward, renews);
        change(&just_used | &on_the_way, &|own| own.need = Need::JustUsed);
        let mut uses = nodes.to_vec();
        uses.retain(|&node| self.use_at(node).is_some());
        let needed = self.sites_from(&uses, Direction::Backward, renews);
        change(needed, &|own| own.need = Need::Later);
        for &node in nodes {
            let manner = self.use_at(node).map(|used| used.manner);
            let manner = manner.or(Some(Manner::Assigned));
            let before = self.nearest_sites(&[node], Direction::Backward);
            change(before, &|own| own.next_use = own.next_use.max(manner));
            if let FlowEvent::Declare(_) = self.nodes[node].event {
                let unset = self.sites_from(&[node], Direction::Forward, renews);
                change(unset, &|own| own.standing = Standing::Unset);
            }
        }
    }
}
