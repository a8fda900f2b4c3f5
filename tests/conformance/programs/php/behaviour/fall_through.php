<?php

function describe($n)
{
    switch ($n) {
        case 1:
            out('one');
        case 2:
            out('two');
            break;
        default:
            out('other');
        case 3:
            out('three');
    }
}

function run()
{
    foreach ([1, 2, 4, 3] as $n) {
        describe($n);
    }
}
