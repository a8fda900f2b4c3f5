<?php

function check($name, $result)
{
    out($name);
    return $result;
}

function run()
{
    if (check('a', false) && check('b', true)) {
        out('wrong');
    }
    if (!check('c', true) or check('d', true)) {
        out('yes');
    }
    $kept = check('e', true) && (check('f', false) || check('g', false));
    $kept or out('no');
}
